//! What slow background work says about itself, for a front end to show.

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// Work is under way; `total` is 0 when its size is unknown.
    Working { stage: Stage, done: u64, total: u64 },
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
}

pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

impl Stage {
    pub fn started(self) -> Progress {
        self.at(0, 0)
    }

    pub fn at(self, done: usize, total: usize) -> Progress {
        Progress::Working { stage: self, done: done as u64, total: total as u64 }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Downloading(model) => t!("progress.downloading", model = model),
            Self::Converting(model) => t!("progress.converting", model = model),
            Self::LoadingModels => t!("progress.loading"),
            Self::ReadingFiles => t!("progress.reading"),
            Self::Embedding => t!("progress.embedding"),
            Self::WaitingForWriter => t!("progress.waiting"),
            Self::CheckingGaps => t!("progress.gaps"),
            Self::Evaluating => t!("progress.evaluating"),
            Self::WritingReports => t!("progress.reports"),
        }
    }
}
