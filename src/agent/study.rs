//! The tutor: each intent has its steps, and code runs them.

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;

use super::active::{ActiveTurn, ModelRequest};
use super::curriculum::Topic;
use super::routing::Route;
use crate::mastery::Mastery;
use crate::passage::Confidence;
use crate::search::{self, Method};
use crate::settings::BUILTIN;
use crate::text::{self, day, locale, markdown};
use crate::turn::{Document, Event, Intent, Mode};
use crate::{files, report};

const MAX_STEPS: usize = 3;

#[derive(Serialize)]
struct Step {
    topic: String,
    goal: String,
    is_begun: bool,
    /// Files that are really in the corpus.
    documents: Vec<String>,
}

impl ActiveTurn<'_> {
    pub async fn tutor(&mut self, route: &Route) -> Result<()> {
        if matches!(route.intent, Intent::Update | Intent::UpdateRecommend) {
            self.store_progress(&route.progress)?;
        }
        let Some(chat) = self.chat() else { return self.answer_locally(route).await };
        let question = self.turn.question.clone();
        let prompt = match route.intent {
            Intent::Search => {
                let searched = self.search(&route.query, &route.except).await?;
                if searched.confidence == Confidence::None {
                    self.quote(searched.confidence, route);
                    return Ok(());
                }
                self.rag_prompt(&question, &searched)?
            }
            Intent::Recommend | Intent::UpdateRecommend => {
                let profile = json!(self.agent.profile(self.owner())?.topics).to_string();
                let values = [
                    ("input", question),
                    ("profile", profile),
                    ("plan", json!(self.next_steps().await?).to_string()),
                ];
                self.resources().prompt(&self.agent.assistant.prompts.recommend, &values)?
            }
            Intent::Chat => question,
            _ => return self.answer_locally(route).await,
        };
        self.ask(chat, &ModelRequest::new(self.system_prompt()?, prompt)).await.map(drop)
    }

    fn store_progress(&mut self, progress: &IndexMap<String, Mastery>) -> Result<()> {
        let changes = self.agent.services.memory.set_progress(self.owner(), progress)?;
        let lines: String = changes
            .iter()
            .map(|change| format!("\n- {}", markdown::escape(&change.describe())))
            .collect();
        self.say(&match () {
            _ if progress.is_empty() => {
                t!("study.which_topic", topics = locale::list(self.agent.curriculum.names()))
            }
            _ if changes.is_empty() => t!("study.unchanged"),
            _ => t!("study.changed", changes = lines),
        });
        self.emit(Event::ProgressChanged(changes));
        Ok(())
    }

    /// A plain update ends with one step, and a request for advice gets several.
    pub async fn list_next_steps(&mut self) -> Result<()> {
        let mut steps = self.next_steps().await?;
        steps.truncate(if self.turn.intent == Some(Intent::Update) { 1 } else { MAX_STEPS });
        let line = |(position, step): (usize, &Step)| {
            let key = if step.is_begun { "study.continue" } else { "study.begin" };
            let reading = if step.documents.is_empty() {
                String::new()
            } else {
                t!("study.read", documents = markdown::escape(&locale::list(&step.documents)))
            };
            format!(
                "\n{position}. {}{reading}",
                t!(key, topic = markdown::escape(&step.topic), goal = step.goal)
            )
        };
        let lines: String = (1..).zip(&steps).map(line).collect();
        self.say(&if steps.is_empty() { t!("study.all_done") } else { t!("study.next") + &lines });
        Ok(())
    }

    async fn next_steps(&mut self) -> Result<Vec<Step>> {
        let (profile, message) =
            (self.agent.profile(self.owner())?, text::fold(&self.turn.question));
        self.blocking(move |agent| {
            let step = |(name, topic): (&String, &Topic)| {
                let mut documents = topic.documents.clone();
                documents.retain(|file| agent.library.corpus.join(file).is_file());
                if documents.is_empty() {
                    let findings = agent.library.search(&search::Request {
                        method: Method::Keyword,
                        ..search::Request::new(name)
                    })?;
                    documents.extend(
                        findings
                            .hits
                            .first()
                            .filter(|_| findings.confidence != Confidence::None)
                            .map(|hit| hit.passage.file.clone()),
                    );
                }
                let goal = topic
                    .goal
                    .as_ref()
                    .map_or_else(|| t!("study.no_goal"), |goal| goal.get().clone());
                Ok(Step {
                    topic: name.clone(),
                    goal,
                    is_begun: profile.mastery(name) == Mastery::Learning,
                    documents,
                })
            };
            agent
                .curriculum
                .next(&profile, &message)
                .into_iter()
                .take(MAX_STEPS)
                .map(step)
                .collect()
        })
        .await
    }

    pub async fn progress_report(&mut self) -> Result<()> {
        self.emit(Event::ModeChanged(Mode::Report));
        let (profile, user) = (self.agent.profile(self.owner())?, &self.owner().user);
        let count = |wanted| profile.topics.values().filter(|mastery| **mastery == wanted).count();
        let topics = profile.topics.iter().map(|(name, mastery)| {
            let changed = profile.changed_at.get(name).map(|at| day::local_time(*at).date());
            json!({"name": name, "state": mastery.label(), "changed": changed, "prerequisites": self.agent.curriculum.prerequisites(name)})
        });
        let mut values = json!({
            "user": user,
            "date": self.today,
            "topics": topics.collect::<Vec<_>>(),
            "mastered": count(Mastery::Mastered),
            "learning": count(Mastery::Learning),
            "bar": "██".repeat(count(Mastery::Mastered)) + &"▒▒".repeat(count(Mastery::Learning)) + &"░░".repeat(count(Mastery::NotStarted)),
            "questions": self.history.turns.iter().filter_map(|turn| Some(text::excerpt(turn.query.as_ref()?, 80))).collect::<Vec<_>>(),
        });
        values["steps"] = json!(self.next_steps().await?);
        let markdown = report::render(self.resources(), "progress", &values)?;
        self.say(&markdown);
        let file_name = t!("study.file", user = files::safe_name(user.as_str()), date = self.today);
        (self.turn.document, self.turn.engine) =
            (Some(Document { file_name, markdown }), BUILTIN.to_owned());
        Ok(())
    }
}
