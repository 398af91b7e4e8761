//! What assistants can do beyond answering from their documents: one folder for each ability.

mod remote;
mod report;
pub mod tutor;
pub mod usage;
pub mod weather;

use anyhow::Result;
pub use report::{REPORT, report_task};

use crate::agent::{Skill, Workspace};

/// The registry. Of two skills that claim one message, the earlier has it.
pub fn open_all(workspace: &Workspace) -> Result<Vec<Box<dyn Skill>>> {
    let skills = [
        tutor::Tutor::open(workspace)?.map(boxed),
        Some(boxed(weather::Weather::open(workspace)?)),
        Some(boxed(usage::Usage::open(workspace)?)),
        remote::Remote::open(workspace).map(boxed),
    ];
    Ok(skills.into_iter().flatten().collect())
}

fn boxed(skill: impl Skill) -> Box<dyn Skill> {
    Box::new(skill)
}
