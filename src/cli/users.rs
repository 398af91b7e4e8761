//! The commands about what is remembered: `inspect`, `profile`, `erase` and `gaps`.

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::Profile;
use super::{Context, Status, console};
use crate::agent::gaps;

pub fn inspect(context: &Context) -> Result<Status> {
    let agent = context.agent()?;
    let (session, memory) =
        (agent.session(context.settings.user.clone(), None)?, &agent.services.memory);
    let conversations = memory.conversations(&session.owner, "")?;
    console::json(&json!({
        "user_id": session.owner.user,
        "assistant": session.owner.assistant,
        "message_count": conversations.first().map_or(0, |latest| latest.message_count),
        "summary": session.conversation.map(|id| memory.recent(id)).transpose()?.unwrap_or_default().summary,
        "profile": agent.profile(&session.owner)?,
        "conversations": conversations,
    }))?;
    Ok(Status::Done)
}

pub fn correct_profile(context: &Context, options: &Profile) -> Result<Status> {
    let agent = context.agent()?;
    let owner = agent.session(context.settings.user.clone(), None)?.owner;
    let changes = match options.topic.as_ref().zip(options.state) {
        Some((topic, mastery)) => agent.set_progress(&owner, topic, mastery)?,
        None if options.undo => agent.services.memory.undo_progress(&owner)?,
        None => Vec::new(),
    };
    changes.iter().for_each(|change| console::tell(&change.describe()));
    if let Some(city) = &options.city {
        agent.services.memory.set_city(&owner, city)?;
    }
    console::json(&agent.profile(&owner)?)?;
    Ok(Status::Done)
}

pub fn erase(context: &Context, is_confirmed: bool) -> Result<Status> {
    let user = &context.settings.user;
    ensure!(is_confirmed, t!("erase.needs_yes", user = user));
    context.services()?.memory.erase(user)?;
    console::line(&t!("erase.done", user = user))?;
    Ok(Status::Done)
}

pub fn gaps(context: &Context, as_json: bool) -> Result<Status> {
    let services = context.services()?;
    let gaps = services.memory.gaps(&context.settings.assistant.name)?;
    if gaps.len() > 1 {
        console::with_progress(|progress| services.models.load_embedder(progress));
    }
    let groups = gaps::group(gaps, services.models.embedder())?;
    if as_json {
        console::json(&groups)?;
    } else if groups.is_empty() {
        console::tell(&t!("gaps.empty"));
    }
    for group in groups.iter().filter(|_| !as_json) {
        let kinds = t!(
            "gaps.kinds",
            none = group.none,
            uncertain = group.uncertain,
            disliked = group.disliked
        );
        console::line(&format!(
            "{:>4}  {}\n      {kinds}",
            group.count,
            group.questions.join("\n      ")
        ))?;
    }
    Ok(if groups.is_empty() { Status::Lacking } else { Status::Done })
}
