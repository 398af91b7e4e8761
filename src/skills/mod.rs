//! What assistants can do beyond answering from their documents: one folder for each ability.

mod remote;
mod report;
pub mod tutor;
pub mod usage;
pub mod weather;

use anyhow::Result;
pub use report::report_task;

use crate::agent::{Agent, Installed, Workspace};

/// The registry. Of two skills that make a proposal for one message, the earlier has its way.
pub fn open_all(workspace: &Workspace) -> Result<Vec<Installed>> {
    let skills = [
        tutor::Tutor::install(workspace)?,
        Some(usage::Usage::install(workspace)?),
        Some(weather::Weather::install(workspace)?),
        remote::Remote::install(workspace),
    ];
    Ok(skills.into_iter().flatten().collect())
}

/// For `doctor`: the name of each part that skills rely on, and what trying it showed.
pub fn check_all(agent: &Agent) -> impl Iterator<Item = (String, Result<String>)> {
    let records = agent.skill::<usage::Usage>().and_then(|usage| usage.check(&agent.workspace));
    records
        .into_iter()
        .chain(agent.skill::<remote::Remote>().map(|remote| remote.check(&agent.workspace)))
}
