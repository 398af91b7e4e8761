//! The commands about what is remembered: `inspect`, `profile`, `erase`, `backup` and `restore`.

use std::path::Path;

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

pub fn backup(context: &Context, file: &Path) -> Result<Status> {
    context.check_output(file)?;
    context.app.back_up(file)?;
    console::line(&t!("export.saved", path = file.display()))?;
    Ok(Status::Done)
}

pub fn restore(context: &Context, file: &Path) -> Result<Status> {
    let kept = context.app.restore(file)?;
    console::line(&t!("backup.restored", path = file.display()))?;
    kept.iter().try_for_each(|kept| console::line(&t!("backup.kept", path = kept.display())))?;
    Ok(Status::Done)
}
