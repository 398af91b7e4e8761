//! Each learner's progress, kept as a log so that any step can be undone.

use anyhow::Result;
use indexmap::IndexMap;
use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::mastery::{Change, Mastery};
use crate::memory::{Memory, Owner};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub topics: IndexMap<String, Mastery>,
    /// When each topic last changed.
    pub changed_at: IndexMap<String, Timestamp>,
}

impl Progress {
    pub fn load(memory: &Memory, owner: &Owner) -> Result<Self> {
        read(&memory.connection(), owner)
    }

    pub fn mastery(&self, topic: &str) -> Mastery {
        self.topics.get(topic).copied().unwrap_or_default()
    }

    fn changes_to<'a>(
        &self,
        wanted: impl IntoIterator<Item = (&'a String, Mastery)>,
    ) -> Vec<Change> {
        let changes = wanted.into_iter().map(|(topic, to)| Change {
            topic: topic.clone(),
            from: self.mastery(topic),
            to,
        });
        changes.filter(|change| change.from != change.to).collect()
    }

    /// Stores these states as one step that can be undone, and returns what really changed.
    pub fn store(
        memory: &Memory,
        owner: &Owner,
        states: &IndexMap<String, Mastery>,
    ) -> Result<Vec<Change>> {
        let mut connection = memory.connection();
        let transaction = connection.transaction()?;
        let changes =
            read(&transaction, owner)?.changes_to(states.iter().map(|(topic, to)| (topic, *to)));
        let batch: i64 = transaction.query_row(
            "SELECT coalesce(max(batch), 0) + 1 FROM progress",
            [],
            |row| row.get(0),
        )?;
        let [user, assistant] = owner.key();
        for change in &changes {
            let mastery = serde_json::to_value(change.to)?;
            transaction.execute(
                "INSERT INTO progress VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                params![
                    user,
                    assistant,
                    batch,
                    change.topic,
                    mastery.as_str(),
                    Timestamp::now().to_string()
                ],
            )?;
        }
        transaction.commit()?;
        Ok(changes)
    }

    /// Takes back the latest step, and returns what that changed.
    pub fn undo(memory: &Memory, owner: &Owner) -> Result<Vec<Change>> {
        let mut connection = memory.connection();
        let transaction = connection.transaction()?;
        let before = read(&transaction, owner)?;
        let sql = "DELETE FROM progress WHERE batch = (SELECT max(batch) FROM progress WHERE user = ? AND assistant = ?)";
        transaction.execute(sql, owner.key())?;
        let after = read(&transaction, owner)?;
        transaction.commit()?;
        Ok(before.changes_to(before.topics.keys().map(|topic| (topic, after.mastery(topic)))))
    }
}

fn read(connection: &Connection, owner: &Owner) -> Result<Progress> {
    let mut progress = Progress::default();
    let sql = "SELECT topic, mastery, created_at FROM progress WHERE user = ? AND assistant = ? ORDER BY id";
    for row in connection.prepare_cached(sql)?.query_map(owner.key(), |row| row.try_into())? {
        let (topic, mastery, created_at): (String, String, String) = row?;
        progress.topics.insert(topic.clone(), serde_json::from_value(mastery.into())?);
        progress.changed_at.insert(topic, created_at.parse()?);
    }
    Ok(progress)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Home;

    #[test]
    fn progress_is_undone_one_whole_step_at_a_time() {
        let (home, owner) =
            (Home::new(), Owner { user: "1".parse().unwrap(), assistant: "study".into() });
        let memory = Memory::open(&home.path("data")).unwrap();
        let set = |states: &[(&str, Mastery)]| {
            Progress::store(
                &memory,
                &owner,
                &states.iter().map(|(topic, to)| (topic.to_string(), *to)).collect(),
            )
            .unwrap()
        };
        set(&[("A", Mastery::Learning)]);
        set(&[("A", Mastery::Mastered), ("B", Mastery::Learning)]);
        assert_eq!(set(&[("A", Mastery::Mastered)]), []);
        assert_eq!(Progress::undo(&memory, &owner).unwrap().len(), 2);
        assert_eq!(
            Vec::from_iter(Progress::load(&memory, &owner).unwrap().topics),
            [("A".to_owned(), Mastery::Learning)]
        );
    }
}
