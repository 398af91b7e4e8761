//! The tutor: it keeps each learner's progress through a curriculum, and says what to study next.

mod by_model;
mod curriculum;
mod intents;
mod mastery;
mod progress;
mod quiz;
mod report;
mod skill;
mod statements;
mod steps;

pub use mastery::{Change, Mastery};
pub use progress::Progress;
pub use quiz::quiz_task;
pub use skill::Tutor;
