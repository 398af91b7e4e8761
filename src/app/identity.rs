//! Which desk a folder is. A desk follows its documents to a new path, and a stranger at its old path
//! does not become it.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::index::Corpus;
use crate::memory::{Fingerprint, Memory, StoredDesk};
use crate::settings::{Assistant, Settings};

pub struct Registry<'a> {
    pub settings: &'a Arc<Settings>,
    pub memory: &'a Memory,
}

/// A `--docs` desk as `desks` lists it.
pub struct Listed {
    pub number: i64,
    pub name: String,
    pub path: PathBuf,
    pub conversation_count: u32,
    pub lesson_count: u32,
}

impl Registry<'_> {
    /// The name of the folder's desk, and anything that the user should know about how it was chosen.
    pub fn identify(&self, assistant: &Assistant) -> Result<(String, Option<String>)> {
        let (corpus, desks) = (Corpus::of(self.settings, assistant)?, self.memory.desks()?);
        let (outline, contents) =
            (corpus.outline()?, LazyCell::new(|| corpus.fingerprint().unwrap_or_default()));
        let (here, elsewhere): (Vec<&StoredDesk>, Vec<_>) =
            desks.iter().partition(|desk| desk.path == corpus.path);
        let is_unmoved = |desk: &&&StoredDesk| desk.fingerprint.is_same_folder(&outline);
        // Of a desk that release 2 stored, only the path is known.
        let is_replaced = |desk: &&&StoredDesk| {
            desk.fingerprint.entries.is_empty() || desk.fingerprint.overlaps(&contents)
        };
        if let Some(desk) = here.iter().find(is_unmoved).or_else(|| here.iter().find(is_replaced)) {
            let rival = desks.iter().find(|other| Some(other.number) == desk.may_be);
            return Ok((
                desk.name.clone(),
                rival.map(|rival| self.doubt(desk.number, rival)).transpose()?,
            ));
        }

        let related = elsewhere.into_iter().filter(|desk| desk.fingerprint.shares_a_file(&outline));
        let (copied, mut left): (Vec<_>, Vec<_>) =
            related.partition(|desk| self.is_still_there(desk));
        let renamed = left.iter().find(is_unmoved).copied();
        let moved: Vec<_> = renamed.map_or_else(
            || left.iter().copied().filter(|desk| desk.fingerprint.matches(&contents)).collect(),
            |desk| vec![desk],
        );
        if let [desk] = moved[..] {
            self.memory.place_desk(
                &desk.name,
                &corpus.path,
                &Fingerprint { inode: outline.inode, ..desk.fingerprint.clone() },
            )?;
            return Ok((desk.name.clone(), Some(t!("desks.moved", path = desk.path.display()))));
        }

        let mut names = (1..).map(|count| {
            if count == 1 { assistant.name.clone() } else { format!("{}#{count}", assistant.name) }
        });
        let name =
            names.find(|name| desks.iter().all(|desk| desk.name != *name)).unwrap_or_default();
        // What it holds is recorded now if it has been read, so that it is not taken for any folder that comes here.
        self.memory.place_desk(
            &name,
            &corpus.path,
            if here.is_empty() { &outline } else { &contents },
        )?;
        left.retain(|desk| {
            desk.fingerprint.entries.is_empty() || desk.fingerprint.overlaps(&contents)
        });
        let has_data = |desk: &&StoredDesk| {
            self.memory.holdings(&desk.name).is_ok_and(|counts| counts != (0, 0))
        };
        if let Some(rival) = left.into_iter().chain(here).find(has_data) {
            self.memory.doubt_desk(&name, rival.number)?;
            let own = self.memory.desks()?.into_iter().find(|desk| desk.name == name);
            return Ok((name, own.map(|own| self.doubt(own.number, rival)).transpose()?));
        }
        let original =
            copied.into_iter().filter(has_data).find(|desk| desk.fingerprint.matches(&contents));
        Ok((
            name,
            original.map(|desk| t!("desks.copy", path = desk.path.display(), number = desk.number)),
        ))
    }

    pub fn list(&self) -> Result<Vec<Listed>> {
        let mut listed = self
            .memory
            .desks()?
            .iter()
            .map(|desk| self.listed(desk))
            .collect::<Result<Vec<_>>>()?;
        listed.sort_by_key(|desk| desk.number);
        Ok(listed)
    }

    /// Makes the folder that desk. No desk loses anything.
    pub fn choose(&self, assistant: &Assistant, number: i64) -> Result<()> {
        ensure!(assistant.is_folder, t!("desks.needs_docs"));
        let desk = self.memory.desks()?.into_iter().find(|desk| desk.number == number);
        let (desk, corpus) = (
            desk.with_context(|| t!("desks.unknown", number = number))?,
            Corpus::of(self.settings, assistant)?,
        );
        self.memory.place_desk(&desk.name, &corpus.path, &corpus.fingerprint()?)?;
        self.memory.confirm_desk(number)
    }

    /// Whether its own path still holds its documents.
    fn is_still_there(&self, desk: &StoredDesk) -> bool {
        let holds = || {
            let (corpus, known) = (
                Corpus::of(self.settings, &self.settings.folder_assistant(&desk.path)?)?,
                &desk.fingerprint,
            );
            let outline = corpus.outline()?;
            let is_unread = known.entries.is_empty() && known.shares_a_file(&outline);
            anyhow::Ok(
                known.is_same_folder(&outline)
                    || is_unread
                    || known.overlaps(&corpus.fingerprint()?),
            )
        };
        // A folder that is there and cannot be read keeps its desk.
        desk.path.is_dir() && holds().unwrap_or(true)
    }

    fn listed(&self, desk: &StoredDesk) -> Result<Listed> {
        let (conversation_count, lesson_count) = self.memory.holdings(&desk.name)?;
        Ok(Listed {
            number: desk.number,
            name: desk.name.clone(),
            path: desk.path.clone(),
            conversation_count,
            lesson_count,
        })
    }

    fn doubt(&self, own_number: i64, rival: &StoredDesk) -> Result<String> {
        let Listed { number, path, conversation_count, lesson_count, .. } = self.listed(rival)?;
        Ok(t!(
            "desks.unclear",
            number = number,
            path = path.display(),
            conversations = conversation_count,
            lessons = lesson_count,
            own = own_number
        ))
    }
}
