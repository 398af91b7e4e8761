//! The reply to a question or to small talk: the built-in engine's draft, or a chat model's in its place.

use anyhow::Result;

use super::active::ActiveTurn;
use super::citations::without_citations;
use super::model::MAX_TOOL_CALLS;
use super::react::{Ending, React};
use super::{drafts, search};
use crate::answer::{self, Draft, Reading, Review, Strictness, ToolResult};
use crate::audience::Restriction;
use crate::dialogue::{Inquiry, SmallTalk};
use crate::net::Failure;
use crate::passage::Passage;
use crate::text::{locale, markdown};
use crate::turn::{Claim, Engine, Reason, Verdict};

pub enum Replied {
    Said(Box<Draft>),
    /// The chat model took the message for a request for a report.
    WantsReport,
}

pub async fn to_question(
    turn: &mut ActiveTurn<'_>,
    inquiry: &Inquiry,
    compares: bool,
    react: Option<React<'_>>,
) -> Result<Replied> {
    let own = inquiry.clone();
    let reading =
        turn.blocking(move |workspace, snapshot| workspace.decider(snapshot).choose(&own)).await?;
    turn.record.decision.topic.clone_from(&reading.draft.topic);
    let is_second_try = matches!(inquiry, Inquiry::NextStep { .. });
    let Some(react) =
        react.filter(|react| !is_for_code(&reading, compares, react.has_remote_tools()))
    else {
        search::show(turn, &reading, None);
        return Ok(by_builtin(turn, reading.draft, is_second_try));
    };

    let (ranking, budget) = (reading.ranking.clone(), react.chat.model.context_chars);
    let briefing = turn
        .blocking(move |workspace, snapshot| {
            answer::briefing(snapshot, &workspace.searcher.ranker, &ranking, compares, budget)
        })
        .await?;
    let searched = search::show(turn, &reading, Some(briefing));
    let file = if react.tools.is_empty() {
        &turn.workspace.assistant.prompts.rag
    } else {
        "prompts/searched.txt"
    };
    let prompt = searched.prompt(turn, file, &turn.record.question)?;
    let words = match by_model(turn, &react, prompt).await? {
        Some(Ending::Replied(words)) => words,
        Some(Ending::WantsReport) => return Ok(Replied::WantsReport),
        Some(Ending::OutOfCalls) | None => {
            return Ok(by_builtin(turn, reading.draft, is_second_try));
        }
    };

    let (check, own, retrieved) = (
        drafts::check(turn, &words, Strictness::Claims).await?,
        words.clone(),
        turn.retrieved.clone(),
    );
    match turn
        .blocking(move |workspace, snapshot| {
            Ok(workspace.decider(snapshot).review(reading, &own, check, &retrieved))
        })
        .await?
    {
        Review::Stands(draft) => {
            let is_refusal = matches!(draft.verdict, Verdict::Decline { .. });
            drafts::release(turn, &if is_refusal { without_citations(&words) } else { words });
            // A model often forgets to cite.
            draft
                .verdict
                .claims()
                .iter()
                .filter_map(Claim::passage)
                .for_each(|passage| _ = turn.cite(passage));
            Ok(Replied::Said(Box::new(draft)))
        }
        Review::Withdrawn { claim, flaw, stand_in } => {
            drafts::withdraw(turn, &claim, flaw);
            Ok(by_builtin(turn, stand_in, is_second_try))
        }
    }
}

pub async fn to_small_talk(
    turn: &mut ActiveTurn<'_>,
    kind: SmallTalk,
    react: Option<React<'_>>,
) -> Result<Replied> {
    let (said, introduction) = (
        Replied::Said(Box::new(Draft::other(Reason::SmallTalk))),
        turn.workspace.assistant.introduction.get(),
    );
    if let Some(react) =
        react.filter(|_| !matches!(kind, SmallTalk::GivesKey | SmallTalk::InDistress))
    {
        match by_model(turn, &react, turn.record.question.clone()).await? {
            Some(Ending::Replied(words)) => {
                // The model may say back what it was told of itself and of the day.
                let text = format!("{introduction}\n{}", turn.today);
                turn.results.push(ToolResult { tool: String::new(), text, is_remote: false });
                // If it searched, it took the message for a question.
                let strictness =
                    if turn.retrieved.is_empty() { Strictness::Facts } else { Strictness::Claims };
                match drafts::check(turn, &words, strictness).await? {
                    Ok(_) => {
                        drafts::release(turn, &words);
                        return Ok(said);
                    }
                    Err(failed) => drafts::withdraw(turn, &failed.claim, failed.flaw),
                }
            }
            Some(Ending::WantsReport) => return Ok(Replied::WantsReport),
            Some(Ending::OutOfCalls) => return Ok(said),
            None => {}
        }
    }
    turn.record.engine = Engine::Builtin;
    if let Some(words) = answer::small_talk(kind, &turn.record.decision.scope, introduction) {
        turn.say(&words);
    }
    Ok(said)
}

fn by_builtin(turn: &mut ActiveTurn, draft: Draft, is_second_try: bool) -> Replied {
    turn.record.engine = Engine::Builtin;
    // A call may have had its effect though the model's reply is lost, which the user must hear of.
    let called = locale::list(
        turn.results.iter().filter(|result| result.is_remote).map(|result| &result.tool),
    );
    if !called.is_empty() {
        turn.say(&t!("remote.called", tools = markdown::escape(&called)));
    }
    // A scope may be known from internal entries alone, and be named without any of them being cited.
    if let Verdict::Ask { choices } = &draft.verdict {
        let public = turn.snapshot.public().catalog();
        let is_internal = |name: &String| public.scopes.iter().all(|scope| scope.name != *name);
        turn.restrict(choices.iter().any(is_internal).then_some(Restriction::Internal));
    }
    turn.say_verdict(&draft.verdict, is_second_try);
    Replied::Said(Box::new(draft))
}

/// `None` if the provider failed, so that the built-in engine answers.
async fn by_model(
    turn: &mut ActiveTurn<'_>,
    react: &React<'_>,
    prompt: String,
) -> Result<Option<Ending>> {
    let failure = match react.run(turn, prompt).await {
        Ok(Ending::OutOfCalls) => {
            drafts::abandon(turn);
            turn.say(&t!("turn.gave_up", limit = MAX_TOOL_CALLS));
            return Ok(Some(Ending::OutOfCalls));
        }
        Ok(ending) => return Ok(Some(ending)),
        Err(error) => error.downcast::<Failure>()?,
    };
    drafts::abandon(turn);
    turn.switch_to_builtin(&failure);
    Ok(None)
}

/// Whether a chat model could only do harm: by guessing a scope, by answering for another, by being
/// sent a person's details, or by passing over what the user picked.
fn is_for_code(
    Reading { ranking, draft }: &Reading,
    compares: bool,
    has_remote_tools: bool,
) -> bool {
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
    is_personal
        || is_unknown
        || draft.reason == Reason::Picked
        || draft.reason == Reason::NeedsScope && !compares
}
