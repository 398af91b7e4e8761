//! What a ranking's best entry has to say in its own words, and whether that depends on the scope.

use indexmap::IndexSet;

use super::sentences::Wanted;
use super::words::Words;
use super::{cells, section, sentences};
use crate::index::Snapshot;
use crate::knowledge::catalog::ScopeId;
use crate::knowledge::{Entry, Part, Shape};
use crate::rank::{Match, Ranking};
use crate::text::range::Range;
use crate::text::{self, day, locale};
use crate::turn::{Claim, Support};

/// The reranker reads this many of an entry's sentences, and each logit counts this much.
const RERANKED_PARTS: usize = 5;
const LOGIT_WEIGHT: f32 = 0.7;
/// A question and a heading say the same if each has this share of the other's terms.
const SAME_AS_HEADING: f32 = 0.6;
/// Another scope's entry that trails by less than this answers the same question.
const NEAR_ENTRY: f32 = 1.5;
/// A follow-up more likely wants a sentence that the user has not had.
const TOLD_PENALTY: f32 = 1.5;
const MAX_LISTED_ROWS: usize = 10;
/// An answer or a list item up to this long was written to be sent whole.
const WHOLE_ANSWER_CHARS: usize = 300;

pub enum Extract {
    Claims(Vec<Claim>),
    /// The answer differs between the scopes with these names.
    DiffersBy(Vec<String>),
}

pub struct Extractor<'a> {
    pub snapshot: &'a Snapshot,
    pub words: &'a Words,
    pub ranking: &'a Ranking,
    pub question: &'a str,
    /// What the user has already been told on this topic.
    pub told: &'a [String],
}

impl Extractor<'_> {
    /// `None` if nothing was ranked, or if the answer is a section that is too long to give.
    pub fn extract(&self) -> Option<Extract> {
        let best = self.ranking.best()?;
        let mut claims = match self.of_best(best) {
            Extract::Claims(claims) if claims.len() == 1 => claims,
            other => return Some(other),
        };
        if best.is_part_of_asked {
            claims = section::around(self.snapshot, best.id, &best.entry).ok()??;
            claims[0].text = self.dated(best, claims[0].text.clone());
        } else if self.ends_in_lead_in(best, &claims[0]) {
            claims.extend(section::after(self.snapshot, best.id, &best.entry).ok()??);
        }
        Some(Extract::Claims(claims))
    }

    /// Whether a claim has its entry's last sentence, and that only announces what follows.
    fn ends_in_lead_in(&self, best: &Match, claim: &Claim) -> bool {
        let last = best.parts.last().map(|scored| &scored.part.text);
        best.entry.fields.is_empty()
            && claim.parts.last() == last
            && last.is_some_and(|last| sentences::announces(last, self.words))
    }

    fn of_best(&self, best: &Match) -> Extract {
        let (catalog, scopes) = (&self.ranking.catalog, &self.ranking.scope.scopes);
        if matches!(best.entry.shape, Shape::Band | Shape::Record) {
            return Extract::Claims(self.rows(best));
        }
        let is_open =
            |label: &ScopeId| scopes.iter().all(|scope| !catalog.are_alike(*scope, *label));
        let by_column = self.by_column(best, &is_open);
        if by_column.iter().map(|(_, value)| value).collect::<IndexSet<_>>().len() > 1 {
            return Extract::DiffersBy(
                catalog.names(&by_column.iter().map(|(scope, _)| *scope).collect::<Vec<_>>()),
            );
        }
        let labels = catalog.labels(best.id);
        let compared = labels.iter().find(|label| {
            scopes.iter().filter(|scope| catalog.are_alike(**scope, **label)).count() > 1
        });
        if let Some(label) = compared {
            return Extract::Claims(self.one_for_each(*label));
        }
        let (claim, core) = self.claim(best);
        let Some(open) = labels.iter().find(|label| is_open(label)) else {
            return Extract::Claims(vec![claim]);
        };
        let others = self.counterparts(best, *open);
        let bare = |text: &str| text::identity(&catalog.spellings.without_names(text));
        let says = |scope: &ScopeId, part: &str| {
            others.iter().any(|(own, entry)| {
                own == scope && entry.parts().iter().any(|other| bare(&other.text) == bare(part))
            })
        };
        let mut named: Vec<ScopeId> = others.iter().map(|(scope, _)| *scope).collect();
        named.sort_unstable();
        named.dedup();
        let holds_for_all = |part: &String| named.iter().all(|scope| says(scope, part));
        if !core.iter().all(holds_for_all) {
            return Extract::DiffersBy(catalog.names(&named));
        }
        let mut shared = claim;
        if !shared.parts.iter().all(holds_for_all) {
            shared.parts.retain(holds_for_all);
            let parts = best
                .parts
                .iter()
                .map(|scored| &scored.part)
                .filter(|part| shared.parts.contains(&part.text));
            shared.text = self.dated(best, sentences::joined(parts));
        }
        let is_for_all = (0..catalog.scopes.len())
            .all(|scope| !catalog.are_alike(scope, *open) || named.contains(&scope));
        Extract::Claims(vec![if is_for_all { shared } else { self.labelled(shared, &named) }])
    }

    /// The sentences after those that were told, which go on to what else can be tried.
    pub fn rest(&self) -> Option<Claim> {
        let best = self.ranking.matches.first().filter(|best| best.entry.shape == Shape::Prose)?;
        let parts: Vec<Part> = best.parts.iter().map(|scored| scored.part.clone()).collect();
        let rest = sentences::next_to_try(&parts, self.told, self.words);
        let texts = rest.iter().map(|part| part.text.clone()).collect();
        (!rest.is_empty()).then(|| self.quoting(best, sentences::joined(rest.iter()), texts))
    }

    /// With the parts that matter most, by which answers are compared.
    fn claim(&self, candidate: &Match) -> (Claim, Vec<String>) {
        let (entry, catalog, scopes) =
            (&candidate.entry, &self.ranking.catalog, &self.ranking.scope.scopes);
        let parts: Vec<Part> = candidate.parts.iter().map(|scored| scored.part.clone()).collect();
        let texts =
            |chosen: &[usize]| chosen.iter().map(|at| parts[*at].text.clone()).collect::<Vec<_>>();
        let all: Vec<usize> = (0..parts.len()).collect();
        let is_short = text::char_count(&entry.body()) <= WHOLE_ANSWER_CHARS;
        let (text, chosen, core) = match entry.shape {
            Shape::Question
                if !entry.fields.is_empty() && is_short
                    || entry.passage.lead.is_some() && entry.fields.is_empty() =>
            {
                (entry.body(), all.clone(), all)
            }
            Shape::Question | Shape::Item if is_short => {
                (sentences::joined(parts.iter()), all.clone(), all)
            }
            Shape::Row | Shape::WideRow | Shape::Band | Shape::Record => {
                let chosen = cells::choose(
                    candidate,
                    &self.ranked(candidate),
                    scopes,
                    catalog,
                    &text::fold(self.question),
                    self.words,
                );
                (cells::worded(entry, &chosen), chosen.clone(), chosen)
            }
            _ => {
                let mut ranked = self.ranked(candidate);
                // In a text for all, a sentence about other scopes alone is not for this user.
                let is_foreign = |part: &Part| {
                    let opening = part.text.split(['，', ',', '；']).next().unwrap_or_default();
                    !catalog.admits(scopes, &catalog.spellings.named_in(opening))
                        && !catalog.admits(scopes, &catalog.spellings.named_in(&part.text))
                };
                ranked.retain(|(at, _)| !is_foreign(&parts[*at]));
                let is_told = |at: usize| self.told.contains(&parts[at].text);
                ranked
                    .iter_mut()
                    .filter(|(at, _)| is_told(*at))
                    .for_each(|(_, score)| *score -= TOLD_PENALTY);
                ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
                let wanted = Wanted {
                    folded_question: &text::fold(self.question),
                    of_kind: ranked
                        .iter()
                        .map(|(at, _)| *at)
                        .find(|at| candidate.parts[*at].shows_kind),
                    is_follow_up: (0..parts.len()).any(is_told),
                    is_heading: entry.lead().is_some()
                        && candidate.signals.echo.min(candidate.signals.wording_coverage)
                            >= SAME_AS_HEADING,
                };
                let chosen =
                    Vec::from_iter(sentences::choose(&parts, &ranked, &wanted, self.words));
                let core = if ranked.first().is_some_and(|(at, _)| parts[*at].is_step) {
                    chosen.clone()
                } else {
                    Vec::from_iter(ranked.first().map(|(at, _)| *at))
                };
                (sentences::joined(chosen.iter().map(|at| &parts[*at])), chosen, core)
            }
        };
        let title = entry.passage.title();
        // A heading such as "E03 wheel lifted" is itself what the code means.
        let explains_code = candidate.signals.code_in_title > 0.0
            && entry.passage.text.starts_with('#')
            && entry.shape == Shape::Prose;
        let text = match () {
            _ if text.is_empty() => title.to_owned(),
            _ if explains_code => format!("{title}\n{text}"),
            _ => text,
        };
        (self.quoting(candidate, text, texts(&chosen)), texts(&core))
    }

    fn quoting(&self, candidate: &Match, text: String, parts: Vec<String>) -> Claim {
        let support = Support::Passage(candidate.entry.passage.clone());
        Claim {
            text: self.dated(candidate, text),
            parts,
            support,
            remarks: candidate.entry.remarks.clone(),
        }
    }

    /// Says so if it comes from an edition that is not in force.
    fn dated(&self, candidate: &Match, text: String) -> String {
        let is_old = self
            .ranking
            .catalog
            .superseded(day::today(), None)
            .contains(candidate.entry.passage.file.as_str());
        match self.ranking.scope.year.filter(|_| is_old) {
            Some(year) => t!("answer.old_edition", year = year, text = text),
            None => text,
        }
    }

    fn labelled(&self, claim: Claim, scopes: &[ScopeId]) -> Claim {
        let catalog = &self.ranking.catalog;
        if scopes.iter().all(|scope| catalog.spellings.named_in(&claim.text).contains(scope)) {
            return claim;
        }
        Claim {
            text: t!(
                "answer.for_scope",
                scope = locale::list(catalog.names(scopes)),
                text = claim.text
            ),
            ..claim
        }
    }

    /// Its parts with their scores, best first. The reranker has the last word, if there is one.
    fn ranked(&self, candidate: &Match) -> Vec<(usize, f32)> {
        let mut ranked: Vec<(usize, f32)> = candidate
            .ranked_parts()
            .into_iter()
            .map(|at| (at, candidate.parts[at].score))
            .collect();
        let read = ranked.iter().take(RERANKED_PARTS).map(|(at, _)| candidate.part_in_context(*at));
        let reranker = self.snapshot.library.models.reranker().filter(|_| {
            ranked.len() > 2
                && candidate.entry.shape != Shape::Record
                && !candidate.entry.passage.is_about_a_person()
        });
        let logits = reranker
            .and_then(|reranker| {
                reranker.score(&self.ranking.model_query, &read.collect::<Vec<_>>()).ok()
            })
            .unwrap_or_default();
        let least = logits.iter().copied().reduce(f32::min).unwrap_or(0.0);
        ranked
            .iter_mut()
            .zip(logits)
            .for_each(|((_, score), logit)| *score += LOGIT_WEIGHT * (logit - least));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    /// The value for each scope, where a row has a column for each and none has been chosen.
    fn by_column<'c>(
        &self,
        candidate: &'c Match,
        is_open: &dyn Fn(&ScopeId) -> bool,
    ) -> Vec<(ScopeId, &'c str)> {
        let owned = candidate.entry.value_fields().flat_map(|field| {
            self.ranking
                .catalog
                .spellings
                .named_in(&field.name)
                .into_iter()
                .map(|scope| (scope, field.value.as_str()))
        });
        let mut seen = IndexSet::new();
        owned.filter(|(scope, _)| is_open(scope) && seen.insert(*scope)).collect()
    }

    /// The entries that answer the same question for each scope of one kind, the best included.
    fn counterparts(&self, best: &Match, like: ScopeId) -> Vec<(ScopeId, Entry)> {
        let (catalog, reading) = (&self.ranking.catalog, &self.ranking.scope);
        let near = self
            .ranking
            .matches
            .iter()
            .filter(|other| best.score - other.score < NEAR_ENTRY)
            .map(|other| other.id);
        let excluded = catalog.excluded(&reading.scopes, day::today(), reading.year);
        let ids: IndexSet<u64> = catalog
            .twins(best.id)
            .into_iter()
            .chain(near)
            .filter(|id| !excluded.contains(id))
            .collect();
        let entries = ids.into_iter().filter_map(|id| Some((id, self.snapshot.entry(id).ok()??)));
        let scopes = |id: u64| {
            catalog.labels(id).iter().copied().filter(move |label| catalog.are_alike(*label, like))
        };
        entries
            .flat_map(|(id, entry)| scopes(id).map(move |scope| (scope, entry.clone())))
            .collect()
    }

    /// For a question that names several scopes.
    fn one_for_each(&self, like: ScopeId) -> Vec<Claim> {
        let catalog = &self.ranking.catalog;
        let named =
            self.ranking.scope.scopes.iter().filter(|scope| catalog.are_alike(**scope, like));
        let mut seen = IndexSet::new();
        let group = self.ranking.matches[0].group;
        let best_of = |scope: &ScopeId| {
            self.ranking.matches.iter().find(|candidate| {
                candidate.group == group && catalog.labels(candidate.id).contains(scope)
            })
        };
        let own = named.filter_map(best_of).filter(|candidate| seen.insert(candidate.id));
        own.map(|candidate| self.labelled(self.claim(candidate).0, catalog.labels(candidate.id)))
            .collect()
    }

    /// Every row of a key. Of a table of ranges, the one that the question's amount is in, or else all.
    fn rows(&self, best: &Match) -> Vec<Claim> {
        let folded = text::fold(self.question);
        let mut rows: Vec<Entry> = match best.entry.shape {
            Shape::Band => self
                .ranking
                .catalog
                .twins(best.id)
                .into_iter()
                .filter_map(|id| self.snapshot.entry(id).ok()?)
                .collect(),
            _ => self
                .ranking
                .matches
                .iter()
                .take(MAX_LISTED_ROWS)
                .map(|row| row.entry.clone())
                .collect(),
        };
        let is_asked = |row: &Entry| {
            row.lead().map(text::fold).is_some_and(|label| {
                folded.contains(&label)
                    || Range::written(&label).is_some_and(|range| range.holds_one_in(&folded))
            })
        };
        if rows.iter().any(is_asked) {
            rows.retain(is_asked);
        }
        let claim = |row: Entry| {
            let parts: Vec<String> = row.parts().into_iter().map(|part| part.text).collect();
            let text = self
                .dated(best, cells::worded(&row, &Vec::from_iter(0..row.value_fields().count())));
            Claim { text, parts, support: Support::Passage(row.passage), remarks: row.remarks }
        };
        rows.sort_by_key(|row| row.passage.place);
        rows.into_iter().map(claim).collect()
    }
}
