//! A user's city and learning progress.

use anyhow::Result;
use indexmap::IndexMap;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::{Memory, Owner};
use crate::mastery::{Change, Mastery};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Profile {
    pub city: Option<String>,
    pub topics: IndexMap<String, Mastery>,
    /// When each topic last changed.
    #[serde(skip)]
    pub changed_at: IndexMap<String, Timestamp>,
}

impl Profile {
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
}

impl Memory {
    pub fn profile(&self, owner: &Owner) -> Result<Profile> {
        read_profile(&self.connection(), owner)
    }

    /// An empty name forgets the city.
    pub fn set_city(&self, owner: &Owner, city: &str) -> Result<()> {
        let [user, assistant] = owner.key();
        match city.trim() {
            "" => self
                .connection()
                .execute("DELETE FROM cities WHERE user = ? AND assistant = ?", owner.key()),
            city => self
                .connection()
                .execute("REPLACE INTO cities VALUES (?, ?, ?)", [user, assistant, city]),
        }?;
        Ok(())
    }

    /// Stores these states as one step that can be undone, and returns what really changed.
    pub fn set_progress(
        &self,
        owner: &Owner,
        states: &IndexMap<String, Mastery>,
    ) -> Result<Vec<Change>> {
        let mut connection = self.connection();
        let transaction = connection.transaction()?;
        let changes = read_profile(&transaction, owner)?
            .changes_to(states.iter().map(|(topic, to)| (topic, *to)));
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
    pub fn undo_progress(&self, owner: &Owner) -> Result<Vec<Change>> {
        let mut connection = self.connection();
        let transaction = connection.transaction()?;
        let before = read_profile(&transaction, owner)?;
        let sql = "DELETE FROM progress WHERE batch = (SELECT max(batch) FROM progress WHERE user = ? AND assistant = ?)";
        transaction.execute(sql, owner.key())?;
        let after = read_profile(&transaction, owner)?;
        transaction.commit()?;
        Ok(before.changes_to(before.topics.keys().map(|topic| (topic, after.mastery(topic)))))
    }
}

fn read_profile(connection: &Connection, owner: &Owner) -> Result<Profile> {
    let city = connection.query_row(
        "SELECT city FROM cities WHERE user = ? AND assistant = ?",
        owner.key(),
        |row| row.get(0),
    );
    let mut profile = Profile { city: city.optional()?, ..Profile::default() };
    let sql = "SELECT topic, mastery, created_at FROM progress WHERE user = ? AND assistant = ? ORDER BY id";
    for row in connection.prepare_cached(sql)?.query_map(owner.key(), |row| row.try_into())? {
        let (topic, mastery, created_at): (String, String, String) = row?;
        profile.topics.insert(topic.clone(), serde_json::from_value(mastery.into())?);
        profile.changed_at.insert(topic, created_at.parse()?);
    }
    Ok(profile)
}
