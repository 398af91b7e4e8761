//! `zhisao eval`.

use anyhow::{Context as _, Result};
use clap::ValueEnum;

use super::arguments::Eval;
use super::console;
use super::context::{Context, Status};
use crate::app::Method;
use crate::app::evaluation::{self, Score};
use crate::files;

pub fn run(context: &Context, options: &Eval) -> Result<Status> {
    let settings = &context.app.settings;
    let questions = evaluation::parse_questions(&match &options.file {
        Some(file) => files::read_text(file)?,
        None => settings
            .resources
            .text(&format!("assets/questions/{}.jsonl", settings.assistant.name))
            .ok()
            .context(t!("eval.needs_file"))?,
    })?;
    let library = context.library_for(options.method.unwrap_or_default())?;
    let k = options.k.unwrap_or(settings.retrieval.k);
    let is_possible = |method: &Method| match method {
        Method::Keyword => true,
        Method::Vector | Method::Hybrid => library.models.embedder().is_some(),
        Method::Rerank => library.models.reranker().is_some(),
    };
    let methods = options.method.map_or_else(
        || Method::value_variants().iter().copied().filter(is_possible).collect(),
        |method| vec![method],
    );
    let scores = console::with_progress(|progress| {
        methods
            .iter()
            .map(|method| {
                evaluation::evaluate(
                    &context.app.searcher()?,
                    &library.snapshot(context.viewer())?,
                    &questions,
                    *method,
                    k,
                    progress,
                )
            })
            .collect::<Result<Vec<_>>>()
    })?;
    if options.json {
        console::json(&scores)?;
    } else {
        console::line(&describe(&scores, k))?;
    }
    Ok(Status::Done)
}

fn describe(scores: &[Score], k: usize) -> String {
    let row =
        |cells: [String; 6]| cells.map(|cell| format!("{cell:<14}")).concat().trim_end().to_owned();
    let mut lines = vec![row([
        "method",
        &format!("hit@{k}"),
        "MRR",
        "right+found",
        "false found",
        "median ms",
    ]
    .map(str::to_owned))];
    for score in scores {
        let share =
            |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{share:.3}"));
        let method = format!("{:?}", score.method).to_lowercase();
        lines.push(row([
            method,
            share(score.hit_at_k),
            share(score.mrr),
            share(score.right_and_found),
            share(score.unanswerable_but_found),
            format!("{:.0}", score.median_ms),
        ]));
    }
    lines.push(t!("eval.legend"));
    let Some(best) = scores.last() else { return lines.join("\n") };
    if !best.misses.is_empty() {
        lines.push(t!("eval.misses"));
        lines.extend(best.misses.iter().map(|question| format!("  {question}")));
    }
    lines.push(match best.suggested_found.zip(best.suggested_none) {
        Some((found, none)) => format!(
            "{}\n  thresholds: {{found: {found:.2}, none: {none:.2}}}",
            t!("eval.suggestion")
        ),
        None => t!("eval.no_suggestion"),
    });
    lines.join("\n")
}
