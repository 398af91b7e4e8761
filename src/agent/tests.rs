//! Whole turns, over a real index and database, with providers on loopback.

mod builtin;
mod failures;
mod memory;
mod react;
mod study;

use serde_json::Value;

use super::*;
use crate::search::IfBusy;
use crate::settings::{Environment, Flags, Settings};
use crate::testing::{Home, MANUAL, RUNTIME, Server, http, no_notices, unloaded_models};

/// An assistant that searches by keyword, and one user talking to it.
struct Desk {
    agent: Arc<Agent>,
    session: Session,
    weather: Server,
    _home: Home,
}

impl Desk {
    fn support(provider: Option<&Server>) -> Self {
        Self::open("support", provider, Home::new())
    }

    fn open(assistant: &str, provider: Option<&Server>, home: Home) -> Self {
        home.write("corpus/support/手册.md", MANUAL);
        let flags = Flags {
            assistant: Some(assistant.into()),
            base_url: provider.map(|server| server.url.clone()),
            ..home.flags()
        };
        let mut settings = Settings::from_parts(&flags, &Environment::default()).unwrap();
        let weather = Server::weather();
        settings.weather.base_url = Some(weather.url.parse().unwrap());
        let (http, assistant) = (http(&settings), settings.assistant.clone());
        let services =
            Services::with_models(Arc::new(settings), http, unloaded_models(home.settings()))
                .unwrap();
        let agent = Arc::new(Agent::open(services.clone(), assistant).unwrap());
        agent.library.sync_text(IfBusy::Wait, &no_notices).unwrap();
        let session =
            agent.session("1001".parse().unwrap(), services.chosen_chat().unwrap()).unwrap();
        Self { agent, session, weather, _home: home }
    }

    fn ask(&mut self, message: &str) -> Turn {
        self.perform(Task::Message(message.to_owned()), usize::MAX)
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
        let (turn, _) =
            RUNTIME.block_on(self.agent.respond(&mut self.session, &task, &cancel, &mut listen));
        RUNTIME.block_on(self.agent.services.summaries.finish());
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
