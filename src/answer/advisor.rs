//! Decides what to do about one message, searching as often as that takes.

use std::collections::HashSet;

use anyhow::Result;

use super::decision::{Advice, Decision, Inquiry, Link, Statement};
use super::questions;
use super::statement::Speaker;
use super::words::Words;
use crate::passage::{Confidence, Hit, Passage, Stages};
use crate::search::{Findings, Request, Snapshot};
use crate::text;

/// To be read as a follow-up, this much of a message that does not say so must be in the answer.
const OWN_SHARE: f32 = 0.5;

pub struct Advisor<'a> {
    pub snapshot: &'a Snapshot,
    pub words: &'a Words,
}

impl Advisor<'_> {
    pub fn advise(&self, inquiry: &Inquiry) -> Result<Advice> {
        let request = &inquiry.request;
        let mut advice = match &inquiry.link {
            Link::DidNotHelp(tried) => self.next_step(inquiry, tried.clone())?,
            Link::Continues | Link::Perhaps => self.follow_up(inquiry)?,
            Link::AsksMore => self.one_more_thing(inquiry)?,
            Link::Alone => self.alone(request)?,
        };
        list_sources_first(&mut advice);
        Ok(advice)
    }

    fn once(&self, request: &Request) -> Result<Advice> {
        self.beyond(request, &[])
    }

    /// Of running text, it prefers the sentences that have not been `told`.
    fn beyond(&self, request: &Request, told: &[String]) -> Result<Advice> {
        let mut findings = self.snapshot.search(request)?;
        let topic = format!("{} {}", request.context, request.question).trim().to_owned();
        let is_found = findings.confidence == Confidence::Found;
        let is_promising =
            findings.evidence.is_some_and(|evidence| self.snapshot.library.is_promising(evidence));
        let decided =
            (is_found || is_promising).then(|| self.speaker(&findings, &topic, told).decide());
        let decision = match decided {
            _ if findings.confidence == Confidence::None => Decision::Decline,
            Some(Decision::Ask(scopes)) => {
                findings.confidence = Confidence::Uncertain;
                Decision::Ask(scopes)
            }
            Some(answer) if is_found => answer,
            _ => Decision::Offer(Vec::new()),
        };
        Ok(Advice { findings, decision, topic })
    }

    fn speaker<'s>(
        &'s self,
        findings: &'s Findings,
        question: &'s str,
        told: &'s [String],
    ) -> Speaker<'s> {
        Speaker { snapshot: self.snapshot, words: self.words, findings, question, told }
    }

    /// A message that is about nothing before it. It may hold two questions.
    fn alone(&self, request: &Request) -> Result<Advice> {
        let request = Request { context: String::new(), ..request.clone() };
        let halves =
            questions::two_in(&request.question, self.words).filter(|_| request.only.is_none());
        let Some([first, second]) = halves else { return self.once(&request) };
        // A scope that is named anywhere in the message holds for both, unless one has its own.
        let scope = self
            .snapshot
            .catalog()
            .names(&self.snapshot.read_scope(&request.question, &request.scope).scopes);
        let half = |question: &str, context: &str| {
            self.once(&Request {
                question: question.to_owned(),
                context: context.to_owned(),
                scope: scope.clone(),
                ..request.clone()
            })
        };
        let (mut first_advice, mut second_advice) = (half(&first, "")?, half(&second, "")?);
        if !is_settled(&second_advice) {
            let continued = half(&second, &first)?;
            if is_settled(&continued) && holds_own_words(&continued) {
                second_advice = continued;
            }
        }
        first_advice.topic.clone_from(&request.question);
        second_advice.topic.clone_from(&request.question);
        match (first_advice.decision.clone(), second_advice.decision.clone()) {
            (Decision::Answer(mut statements), Decision::Answer(more)) => {
                let said: Vec<String> =
                    statements.iter().flat_map(|statement| statement.parts.clone()).collect();
                statements.extend(
                    more.into_iter().filter(|statement| {
                        !statement.parts.iter().all(|part| said.contains(part))
                    }),
                );
                first_advice.findings.candidates.extend(second_advice.findings.candidates);
                Ok(Advice { decision: Decision::Answer(statements), ..first_advice })
            }
            (Decision::Ask(_), Decision::Answer(_) | Decision::Ask(_)) => Ok(first_advice),
            (Decision::Answer(_), Decision::Ask(_)) => Ok(second_advice),
            (Decision::Answer(statements), _) => {
                self.half_answered(&request, statements, second_advice)
            }
            (_, Decision::Answer(statements)) => {
                self.half_answered(&request, statements, first_advice)
            }
            _ => self.once(&request),
        }
    }

    /// The other half may only have said the same again, or it may be a question of its own.
    fn half_answered(
        &self,
        request: &Request,
        statements: Vec<Statement>,
        other: Advice,
    ) -> Result<Advice> {
        let closest = other.findings.hits.iter().take(2).map(|hit| &hit.passage);
        let is_same_subject = closest
            .into_iter()
            .any(|closest| statements.iter().any(|statement| statement.source == *closest));
        if is_same_subject
            || other.decision == Decision::Decline
                && other.findings.unknown.is_none()
                && !names_subject(&other)
        {
            return self.once(request);
        }
        let mut findings = other.findings;
        if std::mem::replace(&mut findings.confidence, Confidence::Uncertain) == Confidence::None {
            findings.hits.clear();
        }
        Ok(Advice { findings, decision: Decision::Offer(statements), topic: other.topic })
    }

    fn follow_up(&self, inquiry: &Inquiry) -> Result<Advice> {
        let is_certain = inquiry.link == Link::Continues;
        let alone = self.alone(&inquiry.request)?;
        if is_settled(&alone) && !is_certain && holds_own_words(&alone) {
            return Ok(alone);
        }
        let mut joined = self.beyond(&inquiry.request, &inquiry.told)?;
        // The earlier question's words pull towards its own answer, which the user already has.
        if let Some(repeated) =
            self.repeated(&joined, inquiry).filter(|_| !holds_own_words(&joined))
        {
            joined = self.once(&Request {
                except: vec![repeated.source.clone()],
                ..inquiry.request.clone()
            })?;
        }
        let is_better = match (is_settled(&alone), is_settled(&joined)) {
            (true, is_joined_settled) => {
                is_joined_settled
                    && (holds_own_words(&joined) || is_certain && !holds_own_words(&alone))
            }
            (false, true) => is_certain || holds_own_words(&joined),
            (false, false) => {
                is_certain
                    || holds_own_words(&joined)
                        && joined.findings.evidence > alone.findings.evidence
            }
        };
        Ok(if is_better { joined } else { alone })
    }

    /// The earlier question keeps its full weight, and the answer must be of the kind now asked for.
    fn one_more_thing(&self, inquiry: &Inquiry) -> Result<Advice> {
        let Request { context, question, .. } = &inquiry.request;
        let mut request = Request {
            question: format!("{context} {question}"),
            context: String::new(),
            kind_from: question.clone(),
            ..inquiry.request.clone()
        };
        let advice = self.once(&request)?;
        match advice
            .findings
            .candidates
            .first()
            .filter(|best| best.signals.get("lacks_kind") == Some(&1.0))
        {
            Some(best) => request.except.push(best.entry.passage.clone()),
            None => return Ok(advice),
        }
        self.once(&request).map(Self::if_on_topic)
    }

    /// With the best entry set aside, the next has no rival, and seems surer than it is.
    fn if_on_topic(mut advice: Advice) -> Advice {
        let share = |name| {
            advice
                .findings
                .candidates
                .first()
                .and_then(|best| best.signals.get(name).copied())
                .unwrap_or(0.0)
        };
        if is_settled(&advice) && (share("known_coverage") < OWN_SHARE || share("lacks_kind") > 0.0)
        {
            (advice.decision, advice.findings.confidence) =
                (Decision::Offer(Vec::new()), Confidence::Uncertain);
        }
        advice
    }

    fn repeated<'s>(&self, advice: &'s Advice, inquiry: &Inquiry) -> Option<&'s Statement> {
        let Decision::Answer(statements) = &advice.decision else { return None };
        statements
            .first()
            .filter(|statement| statement.parts.iter().all(|part| inquiry.told.contains(part)))
    }

    fn next_step(&self, inquiry: &Inquiry, tried: Option<Passage>) -> Result<Advice> {
        let request = &inquiry.request;
        let topic = Request {
            question: request.context.clone(),
            context: String::new(),
            ..request.clone()
        };
        if tried.is_some() {
            let findings = self.snapshot.search(&Request {
                only: tried,
                except: Vec::new(),
                ..topic.clone()
            })?;
            if let Some(rest) = self.speaker(&findings, &topic.question, &inquiry.told).rest() {
                return Ok(Advice {
                    findings,
                    decision: Decision::Answer(vec![rest]),
                    topic: topic.question,
                });
            }
        }
        // The documents may have an entry for the very case that the first advice fails.
        let (again, with_message) = (self.once(&topic)?, self.once(request)?);
        let advice = if with_message.findings.evidence > again.findings.evidence {
            with_message
        } else {
            again
        };
        Ok(Advice { topic: topic.question, ..Self::if_on_topic(advice) })
    }
}

fn is_settled(advice: &Advice) -> bool {
    matches!(advice.decision, Decision::Answer(_) | Decision::Ask(_))
}

fn holds_own_words(advice: &Advice) -> bool {
    advice.findings.candidates.first().is_some_and(|best| best.own_share >= OWN_SHARE)
}

fn names_subject(advice: &Advice) -> bool {
    let query = &advice.findings.model_query;
    text::words::words(query)
        .iter()
        .any(|word| word.class != text::words::Class::Other && text::char_count(word.text) > 1)
}

/// Citations count from the first hit, so the entries that were quoted come first.
fn list_sources_first(advice: &mut Advice) {
    let (Decision::Answer(statements) | Decision::Offer(statements)) = &advice.decision else {
        return;
    };
    let Findings { hits, candidates, .. } = &mut advice.findings;
    let hit_for = |statement: &Statement| {
        let candidate =
            candidates.iter().find(|candidate| candidate.entry.passage == statement.source);
        candidate.map_or_else(
            || Hit { passage: statement.source.clone(), score: 0.0, stages: Stages::default() },
            |candidate| candidate.hit(),
        )
    };
    // One question is offered once, though it has an entry for each scope.
    let mut groups = HashSet::new();
    let distinct = candidates
        .iter()
        .filter(|candidate| groups.insert(candidate.group))
        .map(|candidate| candidate.hit());
    *hits = distinct.take(hits.len()).collect();
    let (count, mut all) = (hits.len().max(statements.len()), Vec::<Hit>::new());
    for hit in statements.iter().map(hit_for).chain(hits.drain(..)) {
        if all.len() < count && all.iter().all(|listed| listed.passage != hit.passage) {
            all.push(hit);
        }
    }
    *hits = all;
}
