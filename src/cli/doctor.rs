//! `zhisao doctor`: tries each part for real, and says how to mend what fails.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Context, Status, console};
use crate::agent::{Agent, Services};
use crate::llm::{Chat, Message, Prompt, ToolSpec};
use crate::progress::Progress;
use crate::report::Rules;
use crate::search::{IfBusy, Library, Method, Request};
use crate::settings::ToolName;

pub fn run(context: &Context) -> Result<Status> {
    let mut status = Status::Done;
    let mut check = |part: &str, finding: Result<String>| {
        let (mark, words) =
            finding.map_or_else(|error| ("✗", format!("{error:#}")), |words| ("✓", words));
        status = status.max(if mark == "✓" { Status::Done } else { Status::Failed });
        console::line(&format!("{mark} {}: {}", t!(part), words.replace('\n', "\n    ")))
    };
    let services = context.services()?;
    let (settings, folders) = (&context.settings, &context.settings.folders);
    check(
        "doctor.config",
        check_config(&services).map(|()| {
            t!(
                "doctor.folders",
                config = settings.resources.root.display(),
                data = folders.data.display(),
                logs = folders.logs.display(),
                models = folders.models.display()
            )
        }),
    )?;
    match services.chosen_chat() {
        Err(error) => check("doctor.key", Err(error))?,
        Ok(None) => check(
            "doctor.key",
            Ok(t!("doctor.no_key", path = settings.resources.root.join(".env").display())),
        )?,
        Ok(Some(chat)) => {
            let endpoint = &chat.model.endpoint;
            check(
                "doctor.key",
                Ok(if endpoint.key.is_some() {
                    endpoint.key_variable.clone()
                } else {
                    t!("doctor.keyless")
                }),
            )?;
            let reply = context.runtime.block_on(check_endpoint(&chat));
            let is_up = reply.is_ok();
            check("doctor.endpoint", reply)?;
            if is_up {
                check("doctor.tools", context.runtime.block_on(check_tool_calling(&chat)))?;
            }
        }
    }
    check("doctor.models", check_models(&services))?;
    check(
        "doctor.index",
        Library::open(settings, &settings.assistant, services.models.clone())
            .and_then(|library| check_index(&library)),
    )?;
    if settings.assistant.has(ToolName::FetchExternalData) {
        check("doctor.records", check_records(&services))?;
    }
    Ok(status)
}

/// The main files were read at start-up. These are the ones that are read only when needed.
fn check_config(services: &std::sync::Arc<Services>) -> Result<()> {
    let settings = &services.settings;
    for name in settings.assistant_names() {
        Agent::open(services.clone(), settings.assistant_named(&name)?)?;
    }
    Rules::load(&settings.resources).map(drop)
}

async fn check_endpoint(chat: &Chat) -> Result<String> {
    chat.stream(
        &Prompt { messages: vec![Message::User("Say OK.".to_owned())], tools: Vec::new() },
        &mut |_| {},
    )
    .await?;
    Ok(format!("{} · {}", crate::net::http::origin(&chat.model.endpoint.base_url), chat.model.name))
}

async fn check_tool_calling(chat: &Chat) -> Result<String> {
    let name = ToolName::GetCurrentMonth.as_str();
    let tool = ToolSpec {
        name,
        description: "Returns the current month.".to_owned(),
        parameters: json!({"type": "object", "properties": {}}),
    };
    let prompt =
        Prompt { messages: vec![Message::User(format!("Call {name}."))], tools: vec![tool] };
    ensure!(!chat.stream(&prompt, &mut |_| {}).await?.calls.is_empty(), t!("doctor.no_call"));
    Ok(t!("doctor.works"))
}

fn check_models(services: &Services) -> Result<String> {
    let failures = Mutex::new(Vec::new());
    console::with_progress(|show| {
        services.models.load(&|progress| match progress {
            Progress::Notice(failure) => {
                drop(failures.lock().map(|mut failures| failures.push(failure)))
            }
            working => show(working),
        });
    });
    let failures = failures.into_inner()?;
    ensure!(failures.is_empty(), failures.join("\n"));
    let embedded =
        services.models.embedder().map(|embedder| embedder.queries(&["测试"])).transpose()?;
    let scored = services
        .models
        .reranker()
        .map(|reranker| reranker.score("测试", &["测试".to_owned()]))
        .transpose()?;
    let state = |is_on: bool| t!(if is_on { "doctor.works" } else { "doctor.off" });
    Ok(t!(
        "doctor.both_models",
        embedding = state(embedded.is_some()),
        reranking = state(scored.is_some())
    ))
}

fn check_index(library: &Library) -> Result<String> {
    let (inventory, embedded) = console::with_progress(|progress| {
        anyhow::Ok((
            library.sync_text(IfBusy::Wait, progress)?.unwrap_or_default(),
            library.sync_vectors(IfBusy::Wait, progress)?,
        ))
    })?;
    library.search(&Request { method: Method::Hybrid, ..Request::new("测试") })?;
    ensure!(inventory.problems().is_empty(), inventory.problems().join("\n"));
    Ok(t!(
        "index.summary",
        files = inventory.file_count,
        passages = inventory.passage_count,
        embedded = embedded
    ))
}

fn check_records(services: &Services) -> Result<String> {
    let (records, _) = services.records()?;
    ensure!(records.problems.is_empty(), records.problems.join("\n"));
    Ok(t!(
        "doctor.record_count",
        users = records.by_user.len(),
        rows = records.by_user.values().map(|history| history.len()).sum::<usize>()
    ))
}
