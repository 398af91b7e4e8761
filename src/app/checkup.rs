//! Tries each part for real, and says how to mend what fails.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use tokio_util::sync::CancellationToken;

use super::application::Application;
use crate::agent::{AnyTool, GetCurrentMonth};
use crate::audience::Viewer;
use crate::index::{IfBusy, Library, Method, Request};
use crate::llm::{Chat, Message, Prompt, ToolSpec};
use crate::models::Models;
use crate::net::Key;
use crate::progress::{OnProgress, Progress};
use crate::skills;

/// Takes the name of a part, and what trying it showed.
type Report<'a> = &'a mut dyn FnMut(String, Result<String>) -> Result<()>;

pub fn check_up(application: &Application, progress: OnProgress, report: Report) -> Result<()> {
    let copy_count = application.services().and_then(|services| services.memory.check());
    let is_open = application.services().is_ok();
    report(t!("doctor.users"), copy_count.map(|count| t!("doctor.copies", count = count)))?;
    if !is_open {
        return Ok(());
    }
    report(t!("doctor.config"), check_config(application))?;
    check_provider(application, report)?;
    report(t!("doctor.models"), check_models(&application.models, progress))?;
    match application.library() {
        Ok(library) => {
            report(t!("doctor.index"), check_index(&library, progress))?;
            report(
                t!("doctor.inferred"),
                library
                    .snapshot(Viewer::Staff)
                    .and_then(|snapshot| snapshot.inferences())
                    .map(|lines| lines.join("\n")),
            )?;
        }
        Err(error) => report(t!("doctor.index"), Err(error))?,
    }
    // A desk that does not open has been reported with the config.
    if let Ok(desk) = application.desk() {
        skills::check_all(&desk.0).try_for_each(|(part, finding)| report(part, finding))?;
    }
    Ok(())
}

/// The main files were read at start-up. Those of an assistant are read only when it opens.
fn check_config(application: &Application) -> Result<String> {
    let (settings, folders) = (&application.settings, &application.settings.folders);
    for name in settings.assistant_names() {
        application.desk_named(&name)?;
    }
    Ok(t!(
        "doctor.folders",
        config = settings.resources.root.display(),
        data = folders.data.display(),
        logs = folders.logs.display(),
        models = folders.models.display()
    ))
}

fn check_provider(application: &Application, report: Report) -> Result<()> {
    let key_file = application.settings.key_file();
    let chat = match application.chosen_chat() {
        Err(error) => return report(t!("doctor.key"), Err(error)),
        Ok(None) => {
            return report(t!("doctor.key"), Ok(t!("doctor.no_key", path = key_file.display())));
        }
        Ok(Some(chat)) => chat,
    };
    let endpoint = &chat.model.endpoint;
    let key = endpoint
        .key
        .as_ref()
        .map_or_else(|| t!("doctor.keyless"), |_| endpoint.key_variable.clone());
    report(t!("doctor.key"), Ok(key))?;
    let reply = application.http.block_on(check_endpoint(&chat));
    let is_up = reply.is_ok();
    report(t!("doctor.endpoint"), reply)?;
    if is_up {
        report(t!("doctor.tools"), application.http.block_on(check_tool_calling(&chat)))?;
    }
    Ok(())
}

/// Tries a key on its provider, and stores it only if that answers. Returns the provider's chat model.
pub fn save_key(
    application: &Application,
    provider: &str,
    key: &Key,
    cancel: &CancellationToken,
) -> Result<Arc<Chat>> {
    let settings = &application.settings;
    let earlier = settings.providers.enter_key(provider, Some(key.clone()))?;
    let try_and_save = || {
        let chat =
            application.chat(provider, None)?.context("a provider with a key has a model")?;
        let reply = application.http.block_on(cancel.run_until_cancelled(check_endpoint(&chat)));
        reply.with_context(|| t!("turn.cancelled"))??;
        settings.save_key(&chat.model.endpoint.key_variable, key)?;
        Ok(chat)
    };
    try_and_save().inspect_err(|_| drop(settings.providers.enter_key(provider, earlier)))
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
    let name = GetCurrentMonth.listed_name();
    let tool = ToolSpec {
        name: name.to_owned(),
        description: "Returns the current month.".to_owned(),
        parameters: GetCurrentMonth.parameters(),
    };
    let prompt =
        Prompt { messages: vec![Message::User(format!("Call {name}."))], tools: vec![tool] };
    ensure!(!chat.stream(&prompt, &mut |_| {}).await?.calls.is_empty(), t!("doctor.no_call"));
    Ok(t!("doctor.works"))
}

fn check_models(models: &Models, show: OnProgress) -> Result<String> {
    let failures = Mutex::new(Vec::new());
    models.load(&|progress| match progress {
        Progress::Notice(failure) => {
            drop(failures.lock().map(|mut failures| failures.push(failure)))
        }
        working => show(working),
    });
    let failures = failures.into_inner()?;
    ensure!(failures.is_empty(), failures.join("\n"));
    let off = || t!("doctor.off");
    let embedding = models
        .embedder()
        .map(|embedder| embedder.queries(&["测试"]).map(|_| embedder.description.clone()));
    let reranking = models.reranker().map(|reranker| {
        reranker.score("测试", &["测试".to_owned()]).map(|_| reranker.description.clone())
    });
    Ok(t!(
        "doctor.both_models",
        embedding = embedding.transpose()?.unwrap_or_else(off),
        reranking = reranking.transpose()?.unwrap_or_else(off)
    ))
}

fn check_index(library: &Arc<Library>, progress: OnProgress) -> Result<String> {
    let inventory = library.refresh(progress)?;
    let embedded = inventory.embedded_count + library.catch_up_vectors(IfBusy::Wait, progress)?;
    library
        .snapshot(Viewer::Staff)?
        .find(&Request { method: Method::Hybrid, ..Request::new("测试") })?;
    ensure!(inventory.problems().is_empty(), inventory.problems().join("\n"));
    Ok(t!(
        "index.summary",
        files = inventory.file_count,
        passages = inventory.passage_count,
        embedded = embedded
    ))
}
