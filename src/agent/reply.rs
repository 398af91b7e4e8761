//! The reply to a question or to small talk: the built-in engine's draft, or a chat model's in its place.

use anyhow::Result;

use super::active::ActiveTurn;
use super::model::MAX_TOOL_CALLS;
use super::react::{Ending, React};
use super::search;
use crate::answer::{self, Draft, Reading};
use crate::audience::Restriction;
use crate::dialogue::{Inquiry, SmallTalk};
use crate::index::Request;
use crate::net::Failure;
use crate::passage::{Confidence, Passage};
use crate::text::{locale, markdown};
use crate::turn::{Claim, Engine, Reason, Support, Verdict};

pub enum Replied {
    Said(Box<Draft>),
    /// The chat model took the message for a request for a report.
    WantsReport,
}

pub async fn to_question(
    turn: &mut ActiveTurn<'_>,
    inquiry: &Inquiry,
    react: Option<React<'_>>,
) -> Result<Replied> {
    let own = inquiry.clone();
    let reading =
        turn.blocking(move |workspace, snapshot| workspace.decider(snapshot).choose(&own)).await?;
    let react = react.filter(|react| !is_for_code(&reading, react.has_remote_tools()));
    let topic = reading.draft.topic.clone().unwrap_or_default();
    let mut findings =
        turn.workspace.searcher.findings(reading.ranking.clone(), &Request::default());
    if react.is_some() {
        search::hand_to_model(turn, &mut findings);
    }
    let searched = search::show(turn, &topic, findings);
    if let Some(react) = react {
        let prompts = &turn.workspace.assistant.prompts;
        let file = if react.tools.is_empty() { &prompts.rag } else { "prompts/searched.txt" };
        let prompt = searched.prompt(turn, file, &turn.record.question)?;
        match by_model(turn, &react, prompt).await? {
            Some(Ending::Replied(words))
                if searched.confidence == Confidence::Found
                    || turn.results.iter().any(|result| result.is_remote) =>
            {
                let text = markdown::to_plain(&words);
                let claims = turn
                    .record
                    .sources
                    .iter()
                    .map(|hit| Claim::new(text.clone(), Support::Passage(hit.passage.clone())))
                    .collect();
                return Ok(Replied::Said(Box::new(Draft {
                    verdict: Verdict::Answer { text, claims },
                    reason: Reason::Supported,
                    ..reading.draft
                })));
            }
            Some(Ending::Replied(_)) => {
                return Ok(Replied::Said(Box::new(Draft {
                    verdict: Verdict::Decline { unknown: None },
                    reason: Reason::NotCovered,
                    ..reading.draft
                })));
            }
            Some(Ending::WantsReport) => return Ok(Replied::WantsReport),
            Some(Ending::OutOfCalls) | None => {}
        }
    }
    turn.record.engine = Engine::Builtin;
    // A scope may be known from internal entries alone, and be named without any of them being cited.
    if let Verdict::Ask { choices } = &reading.draft.verdict {
        let public = turn.snapshot.public().catalog();
        let is_internal = |name: &String| public.scopes.iter().all(|scope| scope.name != *name);
        turn.restrict(choices.iter().any(is_internal).then_some(Restriction::Internal));
    }
    turn.say_verdict(&reading.draft.verdict, matches!(inquiry, Inquiry::NextStep { .. }));
    Ok(Replied::Said(Box::new(reading.draft)))
}

pub async fn to_small_talk(
    turn: &mut ActiveTurn<'_>,
    kind: SmallTalk,
    react: Option<React<'_>>,
) -> Result<Replied> {
    let said = Replied::Said(Box::new(Draft::other(Reason::SmallTalk)));
    if let Some(react) = react.filter(|_| kind != SmallTalk::GivesKey) {
        match by_model(turn, &react, turn.record.question.clone()).await? {
            Some(Ending::WantsReport) => return Ok(Replied::WantsReport),
            Some(_) => return Ok(said),
            None => {}
        }
    }
    turn.record.engine = Engine::Builtin;
    if let Some(words) = answer::small_talk(
        kind,
        &turn.record.decision.scope,
        turn.workspace.assistant.introduction.get(),
    ) {
        turn.say(&words);
    }
    Ok(said)
}

/// `None` if the provider failed, so that the built-in engine answers.
async fn by_model(
    turn: &mut ActiveTurn<'_>,
    react: &React<'_>,
    prompt: String,
) -> Result<Option<Ending>> {
    let failure = match react.run(turn, prompt).await {
        Ok(Ending::OutOfCalls) => {
            turn.say(&t!("turn.gave_up", limit = MAX_TOOL_CALLS));
            return Ok(Some(Ending::OutOfCalls));
        }
        Ok(ending) => return Ok(Some(ending)),
        Err(error) => error.downcast::<Failure>()?,
    };
    turn.switch_to_builtin(&failure);
    // A call may have had its effect before the failure, which the user must hear of.
    let called = locale::list(
        turn.results.iter().filter(|result| result.is_remote).map(|result| &result.tool),
    );
    if !called.is_empty() {
        turn.say(&t!("remote.called", tools = markdown::escape(&called)));
    }
    Ok(None)
}

/// Whether a chat model could only do harm: by guessing a scope, by answering for another, by being
/// sent a person's details, or by passing over what the user picked.
fn is_for_code(Reading { ranking, draft }: &Reading, has_remote_tools: bool) -> bool {
    let is_personal = match &draft.verdict {
        Verdict::Decline { .. } => false,
        verdict => verdict
            .claims()
            .iter()
            .filter_map(Claim::passage)
            .chain(ranking.best().map(|best| &best.entry.passage))
            .any(Passage::is_about_a_person),
    };
    // A number that the documents lack may be in the desk's own systems.
    let is_unknown = draft.reason == Reason::UnknownName && !has_remote_tools;
    is_personal || is_unknown || matches!(draft.reason, Reason::NeedsScope | Reason::Picked)
}
