//! `zhisao search`.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::Search;
use super::context::{Context, Status};
use super::{console, lines};
use crate::app::{Findings, Request};
use crate::passage::{Confidence, Timings};
use crate::text::locale;

#[derive(Deserialize)]
struct Line {
    query: String,
    /// An earlier question that it continues.
    #[serde(default)]
    context: String,
    /// The file that gave the last answer.
    after: Option<String>,
}

pub fn run(context: &Context, options: &Search) -> Result<Status> {
    let (library, searcher) = (context.library_for(options.method)?, context.app.searcher()?);
    let search = |request: Request| {
        searcher.search(
            &library.snapshot(context.viewer())?,
            &Request {
                method: options.method,
                k: options.k,
                files: options.files.clone(),
                ..request
            },
        )
    };
    if options.jsonl {
        let failed = |error| json!({"error": error, "confidence": Confidence::None, "hits": [], "timings_ms": Timings::default(), "reranked": []});
        return lines::answer_each(
            |Line { query, context, after }| {
                let request = Request { context, after, ..Request::new(query) };
                Ok(to_json(&search(request)?, options.explain))
            },
            failed,
        );
    }
    let findings = search(Request::new(lines::message(&options.text)?))?;
    findings.warnings.iter().for_each(|warning| console::tell(warning));
    console::write(&describe(&findings, options.explain))?;
    Ok(if findings.confidence == Confidence::None { Status::Lacking } else { Status::Done })
}

fn to_json(findings: &Findings, explain: bool) -> Value {
    let mut output = json!(findings);
    for (at, candidate) in
        findings.ranking.matches.iter().enumerate().take(findings.hits.len()).filter(|_| explain)
    {
        output["hits"][at]["signals"] = json!(candidate.signals);
        output["hits"][at]["group"] = json!(candidate.group);
        output["hits"][at]["excerpt"] = json!(candidate.excerpt(false));
        let parts = candidate.ranked_parts().into_iter().map(|at| candidate.part_in_context(at));
        output["hits"][at]["parts"] = parts.collect();
    }
    if explain {
        output["model_query"] = json!(findings.ranking.model_query);
    }
    output
}

fn describe(findings: &Findings, explain: bool) -> String {
    let mut lines = vec![t!("search.confidence", confidence = findings.confidence.label())];
    lines.extend(findings.unknown.iter().map(|name| t!("builtin.unknown", name = name)));
    if explain {
        lines.extend(
            (!findings.scope.is_empty())
                .then(|| t!("search.scope", scope = locale::list(&findings.scope))),
        );
        lines.extend(findings.probability.map(|probability| {
            t!("search.probability", probability = format!("{probability:.2}"))
        }));
        lines.extend(
            (!findings.synonyms.is_empty())
                .then(|| t!("search.synonyms", terms = locale::list(&findings.synonyms))),
        );
        lines.push(findings.timings_ms.explain());
    }
    for (number, hit) in (1..).zip(&findings.hits) {
        lines.push(format!("\n[{number}] {}  {:.2}", hit.passage.citation(), hit.score));
        lines.extend(
            hit.passage
                .restriction
                .filter(|own| own.is_staff_only())
                .map(|_| format!("    ⚠ {}", t!("turn.staff_only"))),
        );
        lines.extend(explain.then(|| format!("    ({})", hit.stages.explain())));
        lines.extend(hit.passage.text.lines().map(|line| format!("    {line}")));
    }
    lines.join("\n") + "\n"
}
