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

use crate::agent::{self, ActiveTurn, Installed, Proposed, Skill, Workspace};
use crate::answer::Draft;
use crate::dialogue::{Message, Proposal};
use crate::memory::{Memory, Owner};

use crate::settings::Routing;
use crate::text::{locale, markdown};
use crate::turn::{Intent, Reason, Turn};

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
    pub fn install(workspace: &Workspace) -> Result<Option<Installed>> {
        let (assistant, resources) = (&workspace.assistant, workspace.resources());
        let is_routing = assistant.routing == Routing::Intent;
        if !is_routing && assistant.curriculum.is_none() {
            return Ok(None);
        }
        let curriculum =
            Curriculum::load(resources, assistant.curriculum.as_deref(), &workspace.library)?;
        let intents = [RECOMMEND, UPDATE, UPDATE_RECOMMEND, Intent::REPORT, QUIZ]
            .into_iter()
            .filter(|_| is_routing);
        let subjects = curriculum.all_names();
        let skill = Self { curriculum, statements: Statements::load(resources)?, is_routing };
        Ok(Some(Installed::new(skill).with_intents(intents).with_subjects(subjects)))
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

    async fn store(
        &self,
        turn: &mut ActiveTurn<'_>,
        stated: &IndexMap<String, Mastery>,
    ) -> Result<()> {
        let states = stated.clone();
        let changes =
            turn.with_memory(move |memory, owner| Progress::store(memory, owner, &states)).await?;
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
        } else {
            let values = [
                ("input", turn.record.question.clone()),
                ("profile", json!(progress.topics).to_string()),
                ("plan", json!(steps).to_string()),
            ];
            let prompt =
                turn.resources().prompt(&turn.workspace.assistant.prompts.recommend, &values)?;
            if agent::advise(turn, prompt, json!([progress.topics, steps]).to_string())
                .await?
                .is_some()
            {
                return Ok(());
            }
        }
        turn.say(&steps::describe(&steps));
        Ok(())
    }

    /// Undoes what a turn stored, because its message is being replaced. A topic
    /// that has been changed again since stays as it is.
    pub fn take_back(memory: &Memory, owner: &Owner, turn: &Turn) -> Result<()> {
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

#[async_trait]
impl Skill for Tutor {
    /// The progress that the message states.
    type Plan = IndexMap<String, Mastery>;

    async fn propose(
        &self,
        turn: &mut ActiveTurn<'_>,
        message: &Message,
    ) -> Result<Option<Proposed<Self::Plan>>> {
        if !self.is_routing {
            return Ok(None);
        }
        if self.quiz().takes(turn) {
            return Ok(Some(Proposed::new(QUIZ, None)));
        }
        let Statement { intent, progress } =
            self.statements.read(&self.curriculum, &message.text, &message.likeliest);
        let goes_on = message.continues_search && progress.is_empty() && intent != RECOMMEND;
        let mut proposal =
            Proposal { intent: if goes_on { Intent::SEARCH } else { intent }, question: None };
        let mut stated = self.statements.progress_in(&self.curriculum, &message.folded);
        let is_credible = |(topic, mastery): (&String, &Mastery)| {
            *mastery != Mastery::Mastered
                || !self.statements.rules_out_mastery(&self.curriculum, &message.folded, topic)
        };
        if let Some(chat) = turn.chat()
            && let Some((statement, question)) =
                by_model::read(turn, chat, &self.curriculum).await?
            && statement.progress.iter().all(is_credible)
        {
            (proposal, stated) =
                (Proposal { intent: statement.intent, question }, statement.progress);
        }
        Ok(Some(Proposed {
            plan: intents::is_update(&proposal.intent).then_some(stated),
            proposal,
        }))
    }

    async fn run(
        &self,
        turn: &mut ActiveTurn<'_>,
        intent: &Intent,
        plan: Option<&Self::Plan>,
    ) -> Result<Draft> {
        if *intent == QUIZ {
            return Ok(Draft {
                verdict: self.quiz().answer(turn).await?,
                ..Draft::other(Reason::Skill)
            });
        }
        if let Some(stated) = plan {
            self.store(turn, stated).await?;
        }
        let progress = self.curriculum.complete(turn.with_memory(Progress::load).await?);
        if *intent == Intent::REPORT {
            report::write(turn, &self.curriculum, &progress).await?;
        } else {
            self.recommend(turn, intent, &progress).await?;
        }
        Ok(Draft::other(Reason::Skill))
    }
}
