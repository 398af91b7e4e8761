//! How several values of one figure become one.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Gather {
    Sum,
    Mean,
    Last,
    Max,
    Min,
}

impl Gather {
    /// `values` are oldest first. `None` if there are none.
    pub fn apply(self, values: &[f64]) -> Option<f64> {
        let (each, last) = (values.iter().copied(), *values.last()?);
        Some(match self {
            Self::Sum => each.sum(),
            Self::Mean => each.sum::<f64>() / values.len() as f64,
            Self::Last => last,
            Self::Max => each.fold(last, f64::max),
            Self::Min => each.fold(last, f64::min),
        })
    }

    pub fn label(self) -> String {
        t!(match self {
            Self::Sum => "gather.sum",
            Self::Mean => "gather.mean",
            Self::Last => "gather.last",
            Self::Max => "gather.max",
            Self::Min => "gather.min",
        })
    }
}
