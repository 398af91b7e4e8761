//! What slow background work says about itself, for a front end to show.

use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// Work is under way; `total` is 0 when its size is unknown.
    Working { stage: Stage, done: u64, total: u64, left: Option<Duration> },
    /// Something the user should read, such as why search is running without a model.
    Notice(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    /// Counted in megabytes.
    Downloading(String),
    Converting(String),
    LoadingModels,
    ReadingFiles,
    Embedding,
    WaitingForWriter,
    WritingReports,
    Evaluating,
    CheckingGaps,
    AskingAgain,
    ComparingEntries,
    /// Counted in requests.
    Preparing,
}

pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

impl Stage {
    pub fn started(self) -> Progress {
        self.at(0, 0)
    }

    pub fn at(self, done: usize, total: usize) -> Progress {
        Progress::Working { stage: self, done: done as u64, total: total as u64, left: None }
    }

    /// With the time left at the pace so far.
    pub fn after(self, spent: Duration, done: usize, total: usize) -> Progress {
        let left =
            (done > 0).then(|| spent.mul_f64(total.saturating_sub(done) as f64 / done as f64));
        Progress::Working { stage: self, done: done as u64, total: total as u64, left }
    }

    pub fn describe(&self, left: Option<Duration>) -> String {
        match left.map(|left| left.as_secs() + 1) {
            None => self.label(),
            Some(seconds @ ..90) => {
                t!("progress.seconds_left", work = self.label(), count = seconds)
            }
            Some(seconds) => {
                t!("progress.minutes_left", work = self.label(), count = seconds.div_ceil(60))
            }
        }
    }

    fn label(&self) -> String {
        match self {
            Self::Downloading(model) => t!("progress.downloading", model = model),
            Self::Converting(model) => t!("progress.converting", model = model),
            Self::LoadingModels => t!("progress.loading"),
            Self::ReadingFiles => t!("progress.reading"),
            Self::Embedding => t!("progress.embedding"),
            Self::WaitingForWriter => t!("progress.waiting"),
            Self::CheckingGaps => t!("progress.gaps"),
            Self::AskingAgain => t!("progress.asking_again"),
            Self::ComparingEntries => t!("progress.comparing"),
            Self::Preparing => t!("progress.preparing"),
            Self::Evaluating => t!("progress.evaluating"),
            Self::WritingReports => t!("progress.reports"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_pace_so_far() {
        let told = |done| match Stage::Embedding.after(Duration::from_secs(30), done, 100) {
            Progress::Working { stage, left, .. } => stage.describe(left),
            Progress::Notice(notice) => notice,
        };
        let work = t!("progress.embedding");
        assert_eq!(told(0), work);
        assert_eq!(told(10), t!("progress.minutes_left", work = work, count = 5));
        assert_eq!(told(50), t!("progress.seconds_left", work = work, count = 31));
    }
}
