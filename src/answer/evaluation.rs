//! Scores a set of questions with known answers, and suggests confidence thresholds for them.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::search::Searcher;
use crate::index::{Method, Request, Snapshot};
use crate::passage::Confidence;
use crate::progress::{OnProgress, Stage};
use crate::text;

/// The share of unanswerable questions that a suggested `found` lets through.
const LET_THROUGH: f64 = 0.1;
/// The share of right answers that a suggested `none` gives up.
const GIVEN_UP: f64 = 0.05;

#[derive(Debug, Deserialize)]
pub struct Question {
    #[serde(alias = "query")]
    pub question: String,
    /// A hit is a passage that holds any of these. None means that the corpus has no answer.
    pub answers: Vec<String>,
}

pub fn parse_questions(jsonl: &str) -> Result<Vec<Question>> {
    if jsonl.trim_start().starts_with('[') {
        return serde_json::from_str(jsonl).context(t!("eval.bad_line", line = 1));
    }
    let lines = (1..).zip(jsonl.lines()).filter(|(_, line)| !line.trim().is_empty());
    let parsed = lines.map(|(number, line)| {
        serde_json::from_str(line).with_context(|| t!("eval.bad_line", line = number))
    });
    let questions: Vec<Question> = parsed.collect::<Result<_>>()?;
    ensure!(!questions.is_empty(), t!("eval.no_questions"));
    Ok(questions)
}

/// A share is `None` when no question of its kind was asked.
#[derive(Debug, Serialize)]
pub struct Score {
    pub method: Method,
    pub hit_at_k: Option<f64>,
    pub mrr: Option<f64>,
    pub right_and_found: Option<f64>,
    pub unanswerable_but_found: Option<f64>,
    pub median_ms: f64,
    pub misses: Vec<String>,
    pub suggested_found: Option<f32>,
    pub suggested_none: Option<f32>,
}

struct Trial<'a> {
    question: &'a Question,
    /// Of the first right hit, from 1.
    rank: Option<usize>,
    found: bool,
    probability: Option<f32>,
    milliseconds: f64,
}

pub fn evaluate(
    searcher: &Searcher,
    snapshot: &Snapshot,
    questions: &[Question],
    method: Method,
    k: usize,
    progress: OnProgress,
) -> Result<Score> {
    let mut trials = Vec::new();
    for question in questions {
        progress(Stage::Evaluating.at(trials.len(), questions.len()));
        let findings = searcher.search(
            snapshot,
            &Request { method, k: Some(k), ..Request::new(&question.question) },
        )?;
        let answers: Vec<String> =
            question.answers.iter().map(|answer| text::squeeze(answer)).collect();
        let mut texts = findings.hits.iter().map(|hit| text::squeeze(&hit.passage.text));
        trials.push(Trial {
            question,
            rank: texts
                .position(|text| answers.iter().any(|answer| text.contains(answer)))
                .map(|at| at + 1),
            found: findings.confidence == Confidence::Found,
            probability: findings.probability,
            milliseconds: findings.timings_ms.total,
        });
    }
    Ok(score(method, trials))
}

fn score(method: Method, mut trials: Vec<Trial>) -> Score {
    let misses =
        trials.iter().filter(|trial| trial.rank.is_none() && !trial.question.answers.is_empty());
    let misses = misses.map(|trial| trial.question.question.clone()).collect();
    trials.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
    let (unanswerable, answerable): (Vec<&Trial>, Vec<&Trial>) =
        trials.iter().partition(|trial| trial.question.answers.is_empty());
    let mean = |trials: &[&Trial], value: fn(&Trial) -> f64| {
        (!trials.is_empty())
            .then(|| trials.iter().map(|trial| value(trial)).sum::<f64>() / trials.len() as f64)
    };
    let right = answerable.iter().filter(|trial| trial.rank.is_some());
    // Thresholds are shown to two decimals, so each is rounded away from its boundary case.
    let suggested_found =
        quantile(unanswerable.iter().filter_map(|trial| trial.probability), 1.0 - LET_THROUGH)
            .map(|probability| ((probability * 100.0).floor() + 1.0) / 100.0)
            .map(|found: f32| found.min(1.0));
    let suggested_none =
        quantile(right.filter_map(|trial| trial.probability), GIVEN_UP).map(|probability| {
            ((probability * 100.0).floor() / 100.0).min(suggested_found.unwrap_or(f32::MAX))
        });
    Score {
        method,
        hit_at_k: mean(&answerable, |trial| trial.rank.is_some().into()),
        mrr: mean(&answerable, |trial| trial.rank.map_or(0.0, |rank| 1.0 / rank as f64)),
        right_and_found: mean(&answerable, |trial| (trial.rank.is_some() && trial.found).into()),
        unanswerable_but_found: mean(&unanswerable, |trial| trial.found.into()),
        median_ms: trials.get(trials.len() / 2).map_or(0.0, |trial| trial.milliseconds),
        misses,
        suggested_found,
        suggested_none,
    }
}

/// The smallest value that at least `share` of the values are at or below.
fn quantile(values: impl Iterator<Item = f32>, share: f64) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(((values.len() as f64 * share).ceil() as usize).saturating_sub(1)).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_and_thresholds_follow_from_the_trials() {
        let jsonl = r#"{"question": "a", "answers": ["x"]}

            {"question": "b", "answers": []}"#;
        let questions = parse_questions(jsonl).unwrap();
        let trial = |at: usize, rank, found, probability| Trial {
            question: &questions[at],
            rank,
            found,
            probability: Some(probability),
            milliseconds: 1.0,
        };
        let trials = vec![
            trial(0, Some(1), true, 0.9),
            trial(0, Some(2), false, 0.375),
            trial(0, None, true, 0.7),
            trial(0, None, false, 0.1),
            trial(1, None, true, 0.555),
            trial(1, None, false, 0.2),
        ];
        let score = score(Method::Rerank, trials);
        let shares =
            [score.hit_at_k, score.mrr, score.right_and_found, score.unanswerable_but_found];
        assert_eq!(shares, [0.5, 0.375, 0.25, 0.5].map(Some));
        assert_eq!((score.suggested_found, score.suggested_none), (Some(0.56), Some(0.37)));
        assert_eq!(score.misses, ["a", "a"]);
    }
}
