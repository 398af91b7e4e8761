//! Every reason for a decision is given here: by judging one ranking, by comparing the readings of a
//! message, and by the check of a chat model's reply.

use std::collections::HashSet;

use anyhow::Result;

use super::check::{Checked, Failed};
use super::choices;
use super::draft::{Draft, Reading};
use super::extract::{Extract, Extractor};
use super::thresholds::Cutoffs;
use super::words::Words;
use crate::audience::Audience;
use crate::dialogue::{Inquiry, Interpretation};
use crate::index::{Request, Snapshot};
use crate::passage::{Confidence, Passage};
use crate::rank::{Match, Ranker, Ranking, Rule};
use crate::settings::Thresholds;
use crate::text::words::{self, Class};
use crate::text::{self, markdown};
use crate::turn::{Claim, Decision, Escalation, Flaw, Intent, Reason, Turn, Verdict};

/// The share of a question's terms that an entry must have to count as being about it.
const ON_TOPIC_COVERAGE: f32 = 0.5;
/// After this many failures running, the user is sent to a person.
const MAX_FAILURES: u8 = 2;
/// An entry for staff keeps a whole offer from being sent, so it needs this share of the best's probability.
const STAFF_ENTRY_SHARE: f32 = 0.25;
const MAX_SCOPE_CHOICES: usize = 20;

/// How far the best match of a ranking can be trusted.
pub fn judge(ranking: &Ranking, cutoffs: &Cutoffs) -> Reason {
    let Some(probability) = ranking.probability() else {
        return if ranking.unknown_name().is_some() {
            Reason::UnknownName
        } else {
            Reason::NotCovered
        };
    };
    match ranking.rule {
        Some(Rule::UnknownName(_)) => Reason::UnknownName,
        Some(Rule::RuledOut) => Reason::NotCovered,
        Some(Rule::Identified) => Reason::Identified,
        Some(Rule::SameWording) => Reason::SameWording,
        _ if probability < cutoffs.none => Reason::NotCovered,
        Some(Rule::OtherCode) => Reason::OtherCode,
        _ if probability >= cutoffs.found => Reason::LikelyMatch,
        Some(Rule::Ambiguous) => Reason::Ambiguous,
        _ => Reason::Unsure,
    }
}

/// The turn's decision: a draft, with the count of failures and the call for a person.
pub fn conclude(interpretation: &Interpretation, draft: Draft, earlier: &[Turn]) -> Decision {
    let Draft { mut verdict, reason, topic } = draft;
    let did_not_help = matches!(interpretation.inquiry(), Some(Inquiry::NextStep { .. }));
    let is_declined = matches!(verdict, Verdict::Decline { .. });
    let is_unanswered =
        (is_declined || matches!(verdict, Verdict::Offer { .. })) && !interpretation.is_statement;
    let before = earlier
        .iter()
        .rfind(|turn| !turn.is(&Intent::CHAT))
        .map_or(0, |turn| turn.decision.failures);
    let failures = match (did_not_help, is_unanswered) {
        (false, false) => 0,
        // Nothing is left to try.
        (true, _) if is_declined => before.saturating_add(MAX_FAILURES),
        _ => before.saturating_add(1),
    };
    if let (Some(hazard), Verdict::Answer { text, .. }) = (&interpretation.hazard, &mut verdict) {
        *text = format!("{}\n{text}", markdown::to_plain(&hazard.advice));
    }
    let escalation =
        interpretation.escalation.or((failures >= MAX_FAILURES).then_some(Escalation::Failures));
    let pending = interpretation.pending();
    Decision { verdict, reason, topic: topic.or(pending.topic), failures, escalation, ..pending }
}

/// What becomes of a chat model's reply to a question.
pub enum Review {
    Stands(Draft),
    Withdrawn { claim: String, flaw: Flaw, stand_in: Draft },
}

pub struct Decider<'a> {
    pub snapshot: &'a Snapshot,
    pub ranker: &'a Ranker,
    pub thresholds: Thresholds,
    pub words: &'a Words,
    /// How many entries an offer holds.
    pub k: usize,
}

impl Decider<'_> {
    /// Ranks the inquiry's readings, as many as it takes, and returns the best.
    pub fn choose(&self, inquiry: &Inquiry) -> Result<Reading> {
        match inquiry {
            Inquiry::One(request) | Inquiry::Pick { request, is_outright: false } => {
                self.read(request, &[])
            }
            Inquiry::Pick { request, .. } => self.read_as(request, &[], Reason::Picked),
            Inquiry::Two { whole, halves } => self.two_questions(whole, halves),
            Inquiry::FollowUp { alone, joined, is_dependent, told } => {
                self.follow_up(alone, joined, *is_dependent, told)
            }
            Inquiry::Detail(request) => self.detail(request),
            Inquiry::NextStep { topic, with_message, tried, told } => {
                self.next_step(topic, with_message, tried.as_ref(), told)
            }
        }
    }

    /// Judges a model's reply by its check. `retrieved` are the matches that the model was given.
    pub fn review(
        &self,
        reading: Reading,
        reply: &str,
        check: Result<Checked, Failed>,
        retrieved: &[Match],
    ) -> Review {
        let text = markdown::to_plain(reply);
        let withdrawn = |flaw, stand_in| Review::Withdrawn { claim: text.clone(), flaw, stand_in };
        let Checked { claims, refuses, asks } = match check {
            Ok(checked) => checked,
            Err(Failed { claim, flaw, chosen }) => {
                let quoted = chosen
                    .iter()
                    .find_map(|at| retrieved.get(*at))
                    .and_then(|chosen| self.quote(&reading, chosen));
                return Review::Withdrawn {
                    claim,
                    flaw,
                    stand_in: quoted.unwrap_or(reading.draft),
                };
            }
        };
        if let Some(choices) = self.guessed_scopes(&reading, &claims, &text) {
            return withdrawn(
                Flaw::GuessesScope,
                Draft {
                    verdict: Verdict::Ask { choices },
                    reason: Reason::NeedsScope,
                    ..reading.draft
                },
            );
        }
        let (verdict, reason) = match (claims.is_empty(), refuses) {
            (false, false) => (Verdict::Answer { text, claims }, Reason::Supported),
            (false, true) => {
                (Verdict::Offer { claims, entries: Vec::new() }, Reason::PartlyAnswered)
            }
            (true, true) => (Verdict::Decline { unknown: None }, Reason::Refused),
            (true, false) if asks => (Verdict::Ask { choices: Vec::new() }, Reason::NeedsDetail),
            (true, false) => return withdrawn(Flaw::NoAnswer, reading.draft),
        };
        Review::Stands(Draft { verdict, reason, ..reading.draft })
    }

    /// The entry that a model chose, in its own words, if the ranking finds it likely too.
    fn quote(&self, reading: &Reading, chosen: &Match) -> Option<Draft> {
        let is_given = reading
            .draft
            .verdict
            .claims()
            .iter()
            .any(|claim| claim.passage() == Some(&chosen.entry.passage));
        let ranking = reading.ranking.led_by(&chosen.entry.passage).filter(|_| !is_given)?;
        // A failed draft's choice counts for little, so below `found` the entry must have the question's terms.
        let (best, cutoffs) = (ranking.best()?, Cutoffs::for_ranking(&ranking, self.thresholds));
        let needed =
            if best.own_coverage >= ON_TOPIC_COVERAGE { cutoffs.midpoint() } else { cutoffs.found };
        let is_likely = best.probability >= needed;
        let topic = reading.draft.topic.clone();
        match self.extractor(&ranking, topic.as_deref()?, &[]).extract().filter(|_| is_likely)? {
            Extract::Claims(claims) => {
                Some(Draft { verdict: Verdict::answer(claims), reason: Reason::Quoted, topic })
            }
            Extract::DiffersBy(choices) => {
                Some(Draft { verdict: Verdict::Ask { choices }, reason: Reason::NeedsScope, topic })
            }
        }
    }

    /// The scopes between which a reply's answer differs, if it names none of them.
    fn guessed_scopes(
        &self,
        reading: &Reading,
        claims: &[Claim],
        text: &str,
    ) -> Option<Vec<String>> {
        let ranking = reading.ranking.led_by(claims.iter().find_map(Claim::passage)?)?;
        let catalog = &ranking.catalog;
        if catalog.labels(ranking.best()?.id).is_empty()
            || !catalog.spellings.named_in(text).is_empty()
        {
            return None;
        }
        match self.extractor(&ranking, reading.draft.topic.as_deref()?, &[]).extract()? {
            Extract::DiffersBy(choices) => Some(choices),
            Extract::Claims(_) => None,
        }
    }

    /// Of running text, it prefers the sentences that have not been `told`.
    fn read(&self, request: &Request, told: &[String]) -> Result<Reading> {
        self.read_as(request, told, Reason::Identified)
    }

    fn read_as(
        &self,
        request: &Request,
        told: &[String],
        if_identified: Reason,
    ) -> Result<Reading> {
        let (ranking, topic) = (self.ranker.rank(self.snapshot, request)?, request.in_full());
        let cutoffs = Cutoffs::for_ranking(&ranking, self.thresholds);
        let judged = Some(judge(&ranking, &cutoffs))
            .filter(|reason| *reason != Reason::Identified)
            .unwrap_or(if_identified);
        let is_found = judged.confidence() == Some(Confidence::Found);
        let is_promising = is_found || ranking.probability() >= Some(cutoffs.midpoint());
        // With the best entries set aside, the next has no rival, and seems surer than it is.
        let has_drifted = !request.except.is_empty()
            && ranking.best().is_some_and(|best| {
                best.signals.known_coverage < ON_TOPIC_COVERAGE || best.signals.lacks_kind > 0.0
            });

        let extract = || self.extractor(&ranking, &topic, told).extract();
        let (verdict, reason) = match (is_promising && !has_drifted).then(extract).flatten() {
            _ if judged.confidence() == Some(Confidence::None) => {
                (Verdict::Decline { unknown: ranking.unknown_name().map(str::to_owned) }, judged)
            }
            Some(Extract::DiffersBy(mut choices)) => {
                choices.truncate(MAX_SCOPE_CHOICES);
                (Verdict::Ask { choices }, Reason::NeedsScope)
            }
            Some(Extract::Claims(claims)) if is_found => (Verdict::answer(claims), judged),
            _ => {
                (self.offer(&ranking, Vec::new()), if is_found { Reason::OffTopic } else { judged })
            }
        };
        Ok(Reading { ranking, draft: Draft { verdict, reason, topic: Some(topic) } })
    }

    fn two_questions(&self, whole: &Request, [first, second]: &[Request; 2]) -> Result<Reading> {
        let mut halves = [self.read(first, &[])?, self.read(second, &[])?];
        if !is_settled(&halves[1]) {
            let continued =
                self.read(&Request { context: first.question.clone(), ..second.clone() }, &[])?;
            if is_settled(&continued) && is_on_topic(&continued) {
                halves[1] = continued;
            }
        }
        halves.iter_mut().for_each(|half| half.draft.topic = Some(whole.question.clone()));
        let [mut first, second] = halves;
        match (first.draft.verdict.clone(), second.draft.verdict.clone()) {
            (Verdict::Answer { mut claims, .. }, Verdict::Answer { claims: more, .. }) => {
                let said: Vec<String> =
                    claims.iter().flat_map(|claim| claim.parts.clone()).collect();
                claims.extend(more.into_iter().filter(|claim| !is_told(claim, &said)));
                first.draft.verdict = Verdict::answer(claims);
                first.ranking.interleave(second.ranking);
                Ok(first)
            }
            (Verdict::Ask { .. }, Verdict::Answer { .. } | Verdict::Ask { .. }) => Ok(first),
            (Verdict::Answer { .. }, Verdict::Ask { .. }) => Ok(second),
            (Verdict::Answer { claims, .. }, _) if asks_more(&second, &claims) => {
                Ok(self.partly(first, second))
            }
            (_, Verdict::Answer { claims, .. }) if asks_more(&first, &claims) => {
                Ok(self.partly(second, first))
            }
            _ => self.read(whole, &[]),
        }
    }

    fn partly(&self, mut answered: Reading, open: Reading) -> Reading {
        let claims = answered.draft.verdict.claims().to_vec();
        let verdict = match open.draft.verdict {
            Verdict::Decline { .. } => Verdict::Offer { claims, entries: Vec::new() },
            _ => self.offer(&open.ranking, claims),
        };
        answered.ranking.interleave(open.ranking);
        Reading {
            draft: Draft { verdict, reason: Reason::PartlyAnswered, ..open.draft },
            ..answered
        }
    }

    fn follow_up(
        &self,
        alone: &Inquiry,
        request: &Request,
        is_dependent: bool,
        told: &[String],
    ) -> Result<Reading> {
        let alone = self.choose(alone)?;
        if is_settled(&alone) && !is_dependent && is_on_topic(&alone) {
            return Ok(alone);
        }
        // The earlier question's words pull towards its own answer, which the user already has.
        let joined = self.read(request, told)?;
        let has_detail = is_on_topic(&joined)
            && joined.ranking.best().is_some_and(|best| best.signals.lacks_kind == 0.0);
        let repeated = joined
            .draft
            .verdict
            .claims()
            .first()
            .filter(|claim| is_told(claim, told) && !has_detail);
        let joined = match repeated.and_then(Claim::passage) {
            Some(given) => self.read(&request.without(given), &[])?,
            None => joined,
        };
        let is_better = match (is_settled(&alone), is_settled(&joined)) {
            (true, false) => false,
            (true, true) => is_on_topic(&joined) || is_dependent && !is_on_topic(&alone),
            (false, true) => is_dependent || is_on_topic(&joined),
            (false, false) => is_dependent || is_on_topic(&joined) && is_likelier(&joined, &alone),
        };
        Ok(if is_better { joined } else { alone })
    }

    /// The topic's own entry answers, unless it has no fact of the kind that is wanted.
    fn detail(&self, request: &Request) -> Result<Reading> {
        let reading = self.read(request, &[])?;
        match reading.ranking.best().filter(|best| best.signals.lacks_kind > 0.0) {
            Some(best) => self.read(&request.without(&best.entry.passage), &[]),
            None => Ok(reading),
        }
    }

    fn next_step(
        &self,
        topic: &Request,
        with_message: &Request,
        tried: Option<&Passage>,
        told: &[String],
    ) -> Result<Reading> {
        let question = Some(topic.question.clone());
        if let Some(tried) = tried {
            let same_entry =
                Request { only: Some(tried.clone()), except: Vec::new(), ..topic.clone() };
            let ranking = self.ranker.rank(self.snapshot, &same_entry)?;
            if let Some(rest) = self.extractor(&ranking, &topic.question, told).rest() {
                let draft = Draft {
                    verdict: Verdict::answer(vec![rest]),
                    reason: Reason::NextStep,
                    topic: question,
                };
                return Ok(Reading { ranking, draft });
            }
        }
        // The documents may have an entry for the very case that the first advice fails.
        let (again, with_message) = (self.read(topic, &[])?, self.read(with_message, &[])?);
        let mut reading = if is_likelier(&with_message, &again) { with_message } else { again };
        reading.draft.topic = question;
        Ok(reading)
    }

    /// One question is offered once, though it has an entry for each scope.
    fn offer(&self, ranking: &Ranking, claims: Vec<Claim>) -> Verdict {
        let mut groups = HashSet::new();
        let needed = STAFF_ENTRY_SHARE * ranking.probability().unwrap_or(0.0);
        let is_sendable =
            |found: &Match| Audience::Customer.may_see(found.entry.passage.restriction);
        let distinct = ranking
            .shown()
            .filter(|found| is_sendable(found) || found.probability >= needed)
            .filter(|found| !found.parts.is_empty() && groups.insert(found.group))
            .map(|found| &found.entry.passage);
        let others =
            distinct.filter(|passage| claims.iter().all(|claim| claim.passage() != Some(passage)));
        let others: Vec<&Passage> = others.take(self.k.saturating_sub(claims.len())).collect();
        Verdict::Offer { claims, entries: choices::offered(&others) }
    }

    fn extractor<'s>(
        &'s self,
        ranking: &'s Ranking,
        question: &'s str,
        told: &'s [String],
    ) -> Extractor<'s> {
        Extractor { snapshot: self.snapshot, words: self.words, ranking, question, told }
    }
}

fn is_settled(reading: &Reading) -> bool {
    matches!(reading.draft.verdict, Verdict::Answer { .. } | Verdict::Ask { .. })
}

/// Whether the best entry is about the message itself, and not only about a question that it continues.
fn is_on_topic(reading: &Reading) -> bool {
    reading.ranking.best().is_some_and(|best| best.own_coverage >= ON_TOPIC_COVERAGE)
}

fn is_likelier(one: &Reading, other: &Reading) -> bool {
    one.ranking.probability() > other.ranking.probability()
}

fn is_told(claim: &Claim, told: &[String]) -> bool {
    claim.parts.iter().all(|part| told.contains(part))
}

/// Whether the half that has no answer is a question of its own, and does not only say the other again.
fn asks_more(half: &Reading, answer: &[Claim]) -> bool {
    let mut closest = half.ranking.shown().take(2).map(|found| &found.entry.passage);
    let is_same_subject =
        closest.any(|closest| answer.iter().any(|claim| claim.passage() == Some(closest)));
    let names_subject = || {
        words::words(&half.ranking.model_query)
            .iter()
            .any(|word| word.class != Class::Other && text::char_count(word.text) > 1)
    };
    !is_same_subject && (half.draft.reason != Reason::NotCovered || names_subject())
}
