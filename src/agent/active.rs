//! A turn while it runs: its state, and the steps that every flow shares.

use std::sync::Arc;

use anyhow::Result;
use jiff::civil::Date;

use super::citations::CitationFilter;
use super::history::History;
use super::routing::Route;
use super::{Agent, Listener, Session, Task, safety};
use crate::llm::{Chat, Ending, Message, Prompt, Reply, ToolSpec};
use crate::memory::Owner;
use crate::net::{Failure, Fault};
use crate::report::{self, Figures};
use crate::settings::resources::Resources;
use crate::settings::{BUILTIN, Routing};
use crate::text::day;
use crate::turn::{self, Event, Intent, Mode, Outcome, Turn};

pub struct ActiveTurn<'a> {
    pub agent: &'a Arc<Agent>,
    pub session: &'a Session,
    pub history: History,
    pub today: Date,
    /// It outlives the work, so that a cancelled turn keeps what it had.
    pub turn: &'a mut Turn,
    /// The usage records fetched so far. A model may fetch a second month to compare with.
    pub fetched: Vec<Arc<Figures>>,
    /// Shown just before the next words, if there are any.
    pub preface: String,
    listener: Listener<'a>,
}

/// A request to a chat model, apart from the conversation before it.
pub struct ModelRequest {
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSpec>,
    /// Whether the reply's words go to the user as they come.
    pub is_shown: bool,
}

impl ModelRequest {
    pub fn new(system: String, question: String) -> Self {
        Self { system, messages: vec![Message::User(question)], tools: Vec::new(), is_shown: true }
    }
}

impl<'a> ActiveTurn<'a> {
    pub fn begin(
        agent: &'a Arc<Agent>,
        session: &'a Session,
        turn: &'a mut Turn,
        listener: Listener<'a>,
    ) -> Result<Self> {
        let services = &agent.services;
        let recent = session.conversation.map(|id| services.memory.recent(id)).transpose()?;
        let mut recent = recent.unwrap_or_default();
        recent.saved.retain(|saved| Some(saved.id) != session.replacing);
        let history = History::new(recent, services.settings.general.memory);
        let today = day::today();
        Ok(Self {
            agent,
            session,
            history,
            today,
            turn,
            fetched: Vec::new(),
            preface: String::new(),
            listener,
        })
    }

    pub async fn perform(&mut self, task: &Task) -> Result<()> {
        match task {
            Task::Message(_) => self.answer().await,
            Task::Report(month) => {
                self.emit(Event::Routed { intent: Intent::Report, query: None });
                self.report(*month).await
            }
            Task::Handoff => self.hand_off(),
        }
    }

    async fn answer(&mut self) -> Result<()> {
        let message = self.turn.question.clone();
        turn::check_message(&message)?;
        if let Some(advice) = safety::advice(&self.agent.assistant.safety, &message) {
            self.say(advice);
        }
        let route = self.route().await?;
        if let Some(city) = &route.stated_city {
            self.agent.services.memory.set_city(self.owner(), city)?;
            self.emit(Event::Notice(t!("turn.city_noted", city = city)));
        }
        let query = (route.intent == Intent::Search).then(|| route.query.clone());
        self.emit(Event::Routed { intent: route.intent, query });

        let answered = match (self.agent.assistant.routing, self.chat()) {
            (Routing::Intent, _) => self.tutor(&route).await,
            (Routing::React, Some(chat)) => self.react(chat, &route).await,
            (Routing::React, None) => self.answer_locally(&route).await,
        };
        match answered.map_err(anyhow::Error::downcast::<Failure>) {
            Ok(()) => Ok(()),
            Err(Ok(failure)) => self.fall_back(&failure, &route).await,
            Err(Err(other)) => Err(other),
        }
    }

    async fn fall_back(&mut self, failure: &Failure, route: &Route) -> Result<()> {
        self.switch_to_builtin(failure);
        // The provider's failure stays the turn's error.
        if let Err(error) = self.answer_locally(route).await {
            self.say(&format!("{error:#}"));
        }
        Ok(())
    }

    /// From here on the built-in engine answers, and says so.
    pub fn switch_to_builtin(&mut self, failure: &Failure) {
        (self.turn.outcome, self.turn.error) = (Outcome::Error, Some(failure.to_string()));
        self.turn.withheld |= failure.fault == Fault::Moderation;
        self.turn.engine = BUILTIN.to_owned();
        self.say(&t!("turn.stand_in"));
    }

    fn hand_off(&mut self) -> Result<()> {
        let saved = self
            .session
            .conversation
            .map(|id| self.agent.services.memory.transcript(id))
            .transpose()?;
        let turns: Vec<Turn> = saved.into_iter().flatten().map(|saved| saved.turn).collect();
        let is_hazard = turns
            .iter()
            .any(|turn| safety::advice(&self.agent.assistant.safety, &turn.question).is_some());
        let document =
            report::handoff(self.resources(), &self.owner().user, &turns, is_hazard, self.today)?;
        self.say(&document.markdown);
        (self.turn.document, self.turn.engine) = (Some(document), BUILTIN.to_owned());
        Ok(())
    }

    /// `None` for the built-in engine, and once the provider has failed in this turn.
    pub fn chat(&self) -> Option<&'a Chat> {
        self.session.chat.as_deref().filter(|_| self.turn.outcome != Outcome::Error)
    }

    pub fn owner(&self) -> &'a Owner {
        &self.session.owner
    }

    pub fn resources(&self) -> &'a Resources {
        &self.agent.services.settings.resources
    }

    pub fn emit(&mut self, event: Event) {
        self.turn.apply(&event);
        (self.listener)(&event);
    }

    /// A remark beside the answer, made once.
    pub fn notify(&mut self, notice: String) {
        if !self.turn.notices.contains(&notice) {
            self.emit(Event::Notice(notice));
        }
    }

    /// Adds a paragraph that code wrote.
    pub fn say(&mut self, paragraph: &str) {
        self.write(paragraph, true);
    }

    fn write(&mut self, words: &str, starts_paragraph: bool) {
        let (reply, preface) = (&self.turn.reply, std::mem::take(&mut self.preface));
        let gap = if starts_paragraph && !reply.is_empty() && !reply.ends_with("\n\n") {
            "\n\n"
        } else {
            ""
        };
        self.emit(Event::Text(format!("{gap}{preface}{words}")));
    }

    /// Runs slow work where it holds up no other task.
    pub async fn blocking<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Agent) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let agent = self.agent.clone();
        tokio::task::spawn_blocking(move || work(&agent)).await?
    }

    /// The hook that picks the system prompt by mode.
    pub fn system_prompt(&self) -> Result<String> {
        let prompts = &self.agent.assistant.prompts;
        let file = match self.turn.mode {
            Mode::Service => &prompts.system,
            Mode::Report => &prompts.report,
        };
        let limit = super::react::MAX_TOOL_CALLS.to_string();
        self.resources().prompt(
            file,
            &[
                ("today", self.today.to_string()),
                ("limit", limit),
                ("language", t!("language.name")),
            ],
        )
    }

    /// Streams one reply. If the request is too long, it is tried once more with less history.
    pub async fn ask(&mut self, chat: &Chat, request: &ModelRequest) -> Result<Reply> {
        match self.ask_once(chat, request).await {
            Err(error)
                if error
                    .downcast_ref()
                    .is_some_and(|f: &Failure| f.fault == Fault::ContextOverflow)
                    && self.history.compact() =>
            {
                self.emit(Event::Notice(t!("turn.compacted")));
                self.ask_once(chat, request).await
            }
            settled => settled,
        }
    }

    async fn ask_once(&mut self, chat: &Chat, request: &ModelRequest) -> Result<Reply> {
        let mut messages =
            self.history.messages(self.resources(), &request.system, &chat.model.name)?;
        messages.extend_from_slice(&request.messages);
        let prompt = Prompt { messages, tools: request.tools.clone() };
        // The hook that logs before each model call.
        tracing::info!(model = chat.model.name, mode = ?self.turn.mode, messages = prompt.messages.len(), "calling the model");

        let mut filter = CitationFilter::new(self.turn.sources.len());
        let mut shown = String::new();
        let mut show = |this: &mut Self, words: String| {
            if request.is_shown && !words.is_empty() {
                this.write(&words, shown.is_empty());
            }
            shown += &words;
        };
        let mut relay = |event| match event {
            Event::Text(words) => show(self, filter.push(&words)),
            other => self.emit(other),
        };
        let reply = chat.stream(&prompt, &mut relay).await;
        show(self, filter.finish());
        let reply = Reply { text: shown, ..reply? };
        if reply.ending != Ending::Complete {
            self.turn.outcome = Outcome::Truncated;
        }
        Ok(reply)
    }

    /// One short request that the user does not watch. `None` if it fails.
    pub async fn ask_aside(&mut self, chat: &Chat, prompt: String) -> Option<String> {
        tracing::info!(model = chat.model.name, "calling the model aside");
        let (answer, usage) = chat.complete(vec![Message::User(prompt)]).await.ok()?;
        if let Some(usage) = usage {
            self.emit(Event::Usage(usage));
        }
        Some(answer)
    }
}
