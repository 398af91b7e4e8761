//! Whole turns, over a real index and database, with providers on loopback.

mod audiences;
mod builtin;
mod conduct;
mod failures;
mod figures;
mod grounding;
mod identity;
mod lessons;
mod memory;
mod parts;
mod react;
mod study;
mod upkeep;

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::*;
use crate::audience::{Audience, Viewer};
use crate::settings::{Environment, Flags, Settings};
use crate::testing::{Home, MANUAL, RUNTIME, Server, no_notices};
use crate::turn::{Engine, Event, Outcome, Turn};

/// An assistant that searches by keyword, and one user talking to it.
struct Seat {
    application: Application,
    desk: Desk,
    conversation: Conversation,
    weather: Server,
    home: Home,
}

impl Seat {
    fn support(provider: Option<&Server>) -> Self {
        Self::open("support", provider, Home::new())
    }

    fn open(assistant: &str, provider: Option<&Server>, home: Home) -> Self {
        home.write("corpus/support/手册.md", MANUAL);
        Self::with(Flags { assistant: Some(assistant.into()), ..home.flags() }, provider, home)
    }

    fn with(flags: Flags, provider: Option<&Server>, home: Home) -> Self {
        let flags = Flags { base_url: provider.map(|server| server.url.clone()), ..flags };
        let mut settings = Settings::from_parts(&flags, &Environment::default()).unwrap();
        let weather = Server::weather();
        settings.weather.base_url = Some(weather.url.parse().unwrap());
        let application = Application::open(settings, RUNTIME.handle().clone()).unwrap();
        let desk = application.desk().unwrap();
        desk.library().sync(IfBusy::Wait, &no_notices).unwrap();
        let conversation = desk
            .conversation(
                "1001".parse().unwrap(),
                Viewer::Staff,
                application.chosen_chat().unwrap(),
            )
            .unwrap();
        Self { application, desk, conversation, weather, home }
    }

    fn warm_up(&self) {
        crate::testing::real_models();
        self.desk.warm_up(&no_notices).unwrap();
    }

    /// Continues as another user, or for another audience.
    fn sit(&mut self, user: &str, audience: Audience) {
        let user = user.parse().unwrap();
        let viewer = self.desk.viewer(audience, Some(&user));
        self.conversation = self.desk.conversation(user, viewer, self.conversation.chat()).unwrap();
    }

    fn ask(&mut self, message: &str) -> Turn {
        self.perform(Task::message(message), usize::MAX)
    }

    /// Cancels at event number `cancel_at`, and checks what every turn promises about its events.
    fn perform(&mut self, task: Task, cancel_at: usize) -> Turn {
        let (cancel, mut events) = (CancellationToken::new(), Vec::new());
        let mut listen = |event: &Event| {
            if events.len() == cancel_at {
                cancel.cancel();
            }
            events.push(event.clone());
        };
        let turn = RUNTIME.block_on(self.conversation.send(&task, &cancel, &mut listen));
        RUNTIME.block_on(self.application.finish());
        assert_eq!(
            events.iter().position(|event| matches!(event, Event::Finished(_))),
            Some(events.len() - 1)
        );
        let streamed = events.iter().filter_map(|event| {
            if let Event::Text(text) = event { Some(text.as_str()) } else { None }
        });
        assert_eq!(streamed.collect::<String>(), turn.reply);
        turn
    }
}

/// The names of a turn's tool calls, with `!` before each that failed.
fn calls(turn: &Turn) -> Vec<String> {
    let failed =
        |call: &crate::turn::ToolCall| call.outcome.as_ref().is_none_or(|outcome| !outcome.ok);
    turn.tool_calls
        .iter()
        .map(|call| format!("{}{}", if failed(call) { "!" } else { "" }, call.name))
        .collect()
}

/// The first letter of each message's role.
fn roles(request: &Value) -> String {
    request["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|message| &message["role"].as_str().unwrap()[..1])
        .collect()
}

fn last_message(request: &Value) -> &str {
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}
