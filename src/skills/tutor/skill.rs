//! How the tutor joins a turn: each intent has its steps, and code runs them.

use anyhow::{Context, Result};
use async_trait::async_trait;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::json;

use super::curriculum::Curriculum;
use super::intents::{self, RECOMMEND, UPDATE, UPDATE_RECOMMEND};
use super::mastery::{Change, Mastery};
use super::progress::Progress;
use super::quiz::{QUIZ, Quiz};
use super::statements::{Statement, Statements};
use super::{by_model, report, steps};
use crate::agent::model::{self, Request};
use crate::agent::{ActiveTurn, Handled, Reading, Route, Skill, Workspace};
use crate::memory::{Memory, Owner};
use crate::settings::Routing;
use crate::skills::report::REPORT;
use crate::text::{self, locale, markdown};
use crate::turn::{Intent, Turn};

/// The name under which a turn keeps its changes of progress.
const CHANGES: &str = "changes";

pub struct Tutor {
    curriculum: Curriculum,
    statements: Statements,
    /// An assistant that leaves routing to a chat model uses its curriculum only for the profile.
    is_routing: bool,
}

impl Tutor {
    /// `None` for an assistant that tracks no progress.
    pub fn open(workspace: &Workspace) -> Result<Option<Self>> {
        let (assistant, resources) = (&workspace.assistant, workspace.resources());
        let is_routing = assistant.routing == Routing::Intent;
        if !is_routing && assistant.curriculum.is_none() {
            return Ok(None);
        }
        let curriculum =
            Curriculum::load(resources, assistant.curriculum.as_deref(), &workspace.library)?;
        Ok(Some(Self { curriculum, statements: Statements::load(resources)?, is_routing }))
    }

    /// With every topic of the curriculum, in its order.
    pub fn progress(&self, memory: &Memory, owner: &Owner) -> Result<Progress> {
        Ok(self.curriculum.complete(Progress::load(memory, owner)?))
    }

    /// The user's own correction of one topic.
    pub fn correct(
        &self,
        memory: &Memory,
        owner: &Owner,
        topic: &str,
        mastery: Mastery,
    ) -> Result<Vec<Change>> {
        let topic = self.curriculum.named(topic).with_context(|| {
            t!("study.unknown_topic", topic = topic, topics = locale::list(self.curriculum.names()))
        })?;
        Progress::store(memory, owner, &[(topic.to_owned(), mastery)].into())
    }

    fn quiz(&self) -> Quiz<'_> {
        Quiz { words: &self.statements.quiz, curriculum: &self.curriculum }
    }

    fn store(&self, turn: &mut ActiveTurn, stated: &IndexMap<String, Mastery>) -> Result<()> {
        let changes = Progress::store(turn.memory(), turn.owner(), stated)?;
        let lines =
            changes.iter().map(|change| format!("\n- {}", markdown::escape(&change.describe())));
        turn.say(&match () {
            _ if stated.is_empty() => {
                t!("study.which_topic", topics = locale::list(self.curriculum.names()))
            }
            _ if changes.is_empty() => t!("study.unchanged"),
            _ => t!("study.changed", changes = lines.collect::<String>()),
        });
        turn.record.kept.insert(CHANGES.to_owned(), json!(changes));
        Ok(())
    }

    /// A plain update ends with one step, and a request for advice gets several.
    async fn recommend(
        &self,
        turn: &mut ActiveTurn<'_>,
        intent: &Intent,
        progress: &Progress,
    ) -> Result<()> {
        let mut steps = steps::next(turn, &self.curriculum, progress).await?;
        if *intent == UPDATE {
            steps.truncate(1);
        } else if let Some(chat) = turn.chat() {
            let values = [
                ("input", turn.record.question.clone()),
                ("profile", json!(progress.topics).to_string()),
                ("plan", json!(steps).to_string()),
            ];
            let prompt =
                turn.resources().prompt(&turn.workspace.assistant.prompts.recommend, &values)?;
            return model::ask(turn, chat, &Request::new(turn, prompt)?).await.map(drop);
        }
        turn.say(&steps::describe(&steps));
        Ok(())
    }
}

#[async_trait]
impl Skill for Tutor {
    fn intents(&self) -> Vec<Intent> {
        if self.is_routing {
            vec![RECOMMEND, UPDATE, UPDATE_RECOMMEND, REPORT, QUIZ]
        } else {
            Vec::new()
        }
    }

    fn subjects_in(&self, folded: &str) -> Vec<String> {
        let mentions = self.curriculum.mentions(folded).into_iter();
        mentions.map(|(range, _)| folded[range].to_owned()).collect()
    }

    fn claim(&self, reading: &Reading) -> Option<Intent> {
        self.is_routing.then(|| {
            let Statement { intent, progress } =
                self.statements.read(&self.curriculum, reading.message, &reading.likeliest);
            let goes_on = reading.continues_search && progress.is_empty() && intent != RECOMMEND;
            if goes_on { Intent::SEARCH } else { intent }
        })
    }

    async fn listen(&self, turn: &mut ActiveTurn<'_>, route: &mut Route) -> Result<()> {
        if !self.is_routing {
            return Ok(());
        }
        if self.quiz().takes(turn) {
            *route = Route::to(QUIZ);
            return Ok(());
        }
        let message = text::fold(&turn.record.question);
        let mut stated = self.statements.progress_in(&self.curriculum, &message);
        if let Some(chat) = turn.chat()
            && let Some((statement, query)) = by_model::read(turn, chat, &self.curriculum).await?
            && statement.progress.iter().all(|(topic, mastery)| {
                *mastery != Mastery::Mastered
                    || !self.statements.rules_out_mastery(&self.curriculum, &message, topic)
            })
        {
            (route.intent, stated) = (statement.intent, statement.progress);
            query.into_iter().for_each(|query| route.reword(query));
        }
        if intents::is_update(&route.intent) { self.store(turn, &stated) } else { Ok(()) }
    }

    async fn answer(&self, turn: &mut ActiveTurn<'_>, route: &Route) -> Result<Handled> {
        if !self.intents().contains(&route.intent) {
            return Ok(Handled::No);
        }
        if route.intent == QUIZ {
            return self.quiz().answer(turn).await.map(|()| Handled::Yes);
        }
        let progress = self.progress(turn.memory(), turn.owner())?;
        if route.intent == REPORT {
            report::write(turn, &self.curriculum, &progress).await?;
        } else {
            self.recommend(turn, &route.intent, &progress).await?;
        }
        Ok(Handled::Yes)
    }

    /// A topic that has been changed again since stays as it is.
    fn take_back(&self, memory: &Memory, owner: &Owner, turn: &Turn) -> Result<()> {
        let Some(changes) = turn.kept.get(CHANGES) else { return Ok(()) };
        let (changes, progress) =
            (Vec::<Change>::deserialize(changes)?, Progress::load(memory, owner)?);
        let standing =
            changes.into_iter().filter(|change| progress.mastery(&change.topic) == change.to);
        Progress::store(
            memory,
            owner,
            &standing.map(|change| (change.topic, change.from)).collect(),
        )
        .map(drop)
    }
}
