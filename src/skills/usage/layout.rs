//! A usage report's template, filled.

use anyhow::Result;
use serde_json::json;

use super::figures::Figures;
use crate::export::template;
use crate::settings::resources::Resources;
use crate::turn::Turn;

/// Escaping removes control characters, so no record can hold this.
const ADVICE_MARK: &str = "\0";

/// A report, cut where the advice goes, so that the advice can stream between the parts.
pub struct Layout {
    pub head: String,
    pub tail: String,
}

impl Layout {
    pub fn new(resources: &Resources, title: &str, figures: &Figures, turn: &Turn) -> Result<Self> {
        let mut values = serde_json::to_value(figures)?;
        values["title"] = json!(title);
        values["engine"] = json!(turn.engine);
        values["sources"] = turn.sources.iter().map(|hit| template::source(&hit.passage)).collect();
        template::escape(&mut values);
        values["advice"] = json!(ADVICE_MARK);
        let text = template::fill(
            resources,
            if figures.is_packed { "report" } else { "figures" },
            &values,
        )?;
        let (head, tail) = text.split_once(ADVICE_MARK).unwrap_or((&text, ""));
        Ok(Self { head: head.to_owned(), tail: tail.replace(ADVICE_MARK, "") })
    }
}
