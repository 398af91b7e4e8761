//! Who needs a replacement or a call this month, most urgent first.

use anyhow::Result;

use super::consumables::{Consumable, Urgency};
use super::figures::Figures;
use crate::export;
use crate::text::month::Month;
use crate::text::{locale, markdown};
use crate::turn::Document;

pub struct Overview {
    pub document: Document,
    /// The same table, as CSV.
    pub sheet: Vec<u8>,
}

impl Overview {
    pub fn of(all: impl Iterator<Item = Figures>, month: Month) -> Result<Self> {
        let (mut user_count, mut ranked) = (0, Vec::new());
        for figures in all.inspect(|_| user_count += 1) {
            let parts = |urgency| {
                let due = figures.consumables.iter().filter(|part| part.urgency == urgency);
                locale::list(
                    due.map(|part| format!("{} {}", part.name, part.value).trim().to_owned()),
                )
            };
            let needs =
                [parts(Urgency::Now), locale::list(&figures.problems), parts(Urgency::Soon)];
            let Some(standing) = needs.iter().position(|need| !need.is_empty()) else { continue };
            let soonest = figures.consumables.first();
            let left = soonest.map_or([i64::MAX; 2], Consumable::standing);
            let runs_out = soonest
                .filter(|part| part.urgency <= Urgency::Soon)
                .and_then(|part| part.runs_out.clone());
            let [now, problems, soon] = needs;
            let row = [
                figures.user.to_string(),
                figures.month.to_string(),
                now,
                problems,
                soon,
                runs_out.unwrap_or_default(),
            ];
            ranked.push(((standing, left), row));
        }
        ranked.sort();
        let header = [
            "overview.user",
            "overview.month",
            "overview.now",
            "overview.call",
            "overview.soon",
            "overview.runs_out",
        ]
        .map(|key| t!(key));
        let line = |row: &[String; 6]| {
            format!("| {} |\n", row.each_ref().map(|cell| markdown::escape(cell)).join(" | "))
        };
        let mut text = format!(
            "# {}\n\n{}\n\n",
            t!("overview.title", month = month),
            t!("overview.summary", count = ranked.len(), total = user_count)
        );
        if !ranked.is_empty() {
            text += &(line(&header) + "|---|---|---|---|---|---|\n");
            text.extend(ranked.iter().map(|(_, row)| line(row)));
        }
        Ok(Self {
            document: Document::new(t!("overview.file", month = month), text),
            sheet: export::csv([header].into_iter().chain(ranked.into_iter().map(|(_, row)| row)))?,
        })
    }
}
