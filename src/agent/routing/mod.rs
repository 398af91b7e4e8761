//! Works out what a message wants, and what to search for, with no chat model.

mod choice;
mod classifier;
mod follow_up;

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use classifier::Classifier;
use follow_up::Resolver;
use indexmap::IndexMap;
use jiff::civil::Date;

use super::route::{Reading, Route};
use super::skill::Skill;
use super::workspace::Workspace;
use crate::search::{Library, Method, Request, Snapshot};
use crate::text::month::Month;
use crate::text::{self, day};
use crate::turn::{Intent, Turn};

/// The router reads this much of a message. Anything longer is a question.
const MAX_ROUTED_CHARS: usize = 200;
// How likely an entry must be to overrule the router: on small talk, and on anything else.
const SURE: f32 = 0.85;
const CERTAIN: f32 = 0.997;

pub struct Router {
    examples: Vec<(String, Intent)>,
    by_spelling: OnceLock<Classifier>,
    by_meaning: OnceLock<Classifier>,
}

impl Router {
    pub fn load(workspace: &Workspace, skills: &[Box<dyn Skill>]) -> Result<Self> {
        let mut served = vec![Intent::SEARCH, Intent::CHAT];
        served.extend(skills.iter().flat_map(|skill| skill.intents()));
        let mut examples = Vec::new();
        if let Some(file) = &workspace.assistant.intents {
            for (intent, texts) in
                workspace.resources().yaml::<IndexMap<Intent, Vec<String>>>(file)?
            {
                if !intent.is_known() {
                    return Err(anyhow!(t!("config.unknown_intent", name = intent.label())))
                        .with_context(|| workspace.resources().invalid(file));
                }
                if served.contains(&intent) {
                    examples.extend(texts.into_iter().map(|text| (text, intent.clone())));
                }
            }
        }
        Ok(Self { examples, by_spelling: OnceLock::new(), by_meaning: OnceLock::new() })
    }

    pub fn route(
        &self,
        workspace: &Workspace,
        snapshot: &Snapshot,
        skills: &[Box<dyn Skill>],
        turn: &Turn,
        earlier: &[Turn],
        today: Date,
    ) -> Result<Route> {
        let (message, previous) = (turn.question.as_str(), earlier.last());
        let subjects_in = |text: &str| subjects_in(workspace, skills, text);
        let follow_up =
            Resolver { snapshot, words: &workspace.words, earlier, subjects_in: &subjects_in }
                .resolve(message, &turn.dialogue.scope)?;
        let is_choice = follow_up.inquiry.request.question != message
            && previous.is_some_and(|turn| !turn.dialogue.choices.is_empty());
        let names_time = matches!(day::mentioned_in(message, today), Ok(Some(_)))
            || matches!(Month::mentioned_in(message, Month::of(today)), Ok(Some(_)));
        let reading = Reading {
            message,
            likeliest: self.likeliest(message, &workspace.library).unwrap_or(Intent::SEARCH),
            previous,
            names_subject: !subjects_in(message).is_empty(),
            continues_search: previous.is_some_and(|turn| turn.is(&Intent::SEARCH))
                && follow_up.is_certain
                && !names_time,
            today,
        };
        let intent = match skills.iter().find_map(|skill| skill.claim(&reading)) {
            _ if turn.dialogue.hazard.is_some() || is_choice => Intent::SEARCH,
            Some(claimed) => claimed,
            None if reading.continues_search => Intent::SEARCH,
            None if follow_up.is_only_scope
                || workspace.words.is_small_talk(&text::fold(message)) =>
            {
                Intent::CHAT
            }
            None if is_in_documents(snapshot, message, &reading.likeliest) => Intent::SEARCH,
            None => reading.likeliest,
        };
        Ok(Route { intent, inquiry: follow_up.inquiry })
    }

    pub fn learn_meanings(&self, library: &Library) -> Result<()> {
        let texts: Vec<&str> = self.examples.iter().map(|(text, _)| text.as_str()).collect();
        if self.by_meaning.get().is_none()
            && let Some(vectors) = library.phrase_vectors(&texts)?
        {
            self.by_meaning.get_or_init(|| Classifier::train(&self.examples, vectors));
        }
        Ok(())
    }

    fn likeliest(&self, message: &str, library: &Library) -> Option<Intent> {
        if self.examples.is_empty() || text::char_count(message) > MAX_ROUTED_CHARS {
            return None;
        }
        let embedded = || {
            Some((
                self.by_meaning.get()?,
                library.models.embedder()?.queries(&[message]).ok()?.concat(),
            ))
        };
        let by_spelling = || {
            (
                self.by_spelling.get_or_init(|| Classifier::train(&self.examples, Vec::new())),
                Vec::new(),
            )
        };
        let (classifier, vector) = embedded().unwrap_or_else(by_spelling);
        classifier.likeliest(message, vector)
    }
}

/// The router's examples are fixed, and know nothing of what a desk has since written or taught.
fn is_in_documents(snapshot: &Snapshot, message: &str, likeliest: &Intent) -> bool {
    let needed = if *likeliest == Intent::CHAT { SURE } else { CERTAIN };
    let request = Request { method: Method::Keyword, ..Request::new(message) };
    *likeliest != Intent::SEARCH
        && snapshot.search(&request).is_ok_and(|findings| findings.probability >= Some(needed))
}

/// What a text is about, in the documents' words.
fn subjects_in(workspace: &Workspace, skills: &[Box<dyn Skill>], text: &str) -> Vec<String> {
    let folded = text::fold(text);
    let named = |text: &str| -> Vec<String> {
        let subjects = workspace.assistant.subjects.iter().map(|subject| text::fold(subject));
        let is_named = |subject: &String| {
            text.match_indices(subject)
                .any(|(at, _)| text::is_whole_word(text, at..at + subject.len()))
        };
        subjects.filter(is_named).collect()
    };
    let mut subjects = named(&folded);
    subjects.extend(skills.iter().flat_map(|skill| skill.subjects_in(&folded)));
    let codes = regex!(r"(?-u:\b)[a-z]-?[0-9]{1,3}(?-u:\b)").find_iter(&folded);
    subjects.extend(codes.map(|code| code.as_str().to_owned()));
    if subjects.is_empty() {
        subjects = named(&workspace.library.manual_terms(&folded).join(" "));
    }
    let all = subjects.clone();
    subjects
        .retain(|subject| !all.iter().any(|longer| longer != subject && longer.contains(subject)));
    subjects.dedup();
    subjects
}
