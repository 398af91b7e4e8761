//! The commands about what is remembered: `inspect`, `profile`, `erase` and `gaps`.

use anyhow::{Result, ensure};

use super::arguments::Profile;
use super::console;
use super::context::{Context, Status};

pub fn inspect(context: &Context) -> Result<Status> {
    console::json(&context.conversation()?.inspect()?)?;
    Ok(Status::Done)
}

pub fn correct_profile(context: &Context, options: &Profile) -> Result<Status> {
    let conversation = context.conversation()?;
    let profiles = conversation.profiles();
    let changes = match options.topic.as_ref().zip(options.state) {
        Some((topic, mastery)) => profiles.set_progress(topic, mastery)?,
        None if options.undo => profiles.undo_progress()?,
        None => Vec::new(),
    };
    changes.iter().for_each(|change| console::tell(&change.describe()));
    if let Some(city) = &options.city {
        profiles.set_city(city)?;
    }
    console::json(&profiles.read()?)?;
    Ok(Status::Done)
}

pub fn erase(context: &Context, is_confirmed: bool) -> Result<Status> {
    let user = &context.app.settings.user;
    ensure!(is_confirmed, t!("erase.needs_yes", user = user));
    context.app.erase(user)?;
    console::line(&t!("erase.done", user = user))?;
    Ok(Status::Done)
}

pub fn gaps(context: &Context, as_json: bool) -> Result<Status> {
    let groups = console::with_progress(|progress| context.app.gaps(progress))?;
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
