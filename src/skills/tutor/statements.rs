//! Reads what a learner says about their own progress.
//!
//! A message is cut into clauses, each clause into one piece for each list of topics, and each
//! piece is judged by its words alone, with the topics taken out.

use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;

use super::curriculum::Curriculum;
use super::intents::{self, RECOMMEND, UPDATE, UPDATE_RECOMMEND};
use super::mastery::Mastery;
use super::quiz;
use crate::settings::resources::Resources;
use crate::text::words::{self, Class};
use crate::text::{self, Cues};
use crate::turn::Intent;

/// Topics with a longer remark than this do not wait for the next clause's verdict.
const MAX_ASIDE_BYTES: usize = 24;

pub struct Statement {
    pub intent: Intent,
    /// Empty unless the intent is an update.
    pub progress: IndexMap<String, Mastery>,
}

/// `config/words/tutor.yaml`, which says what each list means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statements {
    asks_what_next: Cues,
    asks_to_explain: Cues,
    asks_to_store: Cues,
    questions: Cues,
    no_questions: Cues,
    personal: Cues,
    not_personal: Cues,
    learning: Cues,
    not_a_fact: Cues,
    not_other_people: Cues,
    study_things: Cues,
    other_people: Cues,
    oneself: Cues,
    afterwards: Cues,
    already: Cues,
    clause_ends: Cues,
    corrections: Cues,
    no_corrections: Cues,
    and: Cues,
    filler: Cues,
    likewise: Cues,
    leads_in: Cues,
    verdicts: Vec<Verdict>,
    pub quiz: quiz::Words,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Verdict {
    state: Mastery,
    words: Cues,
    /// Longer words that hold one of `words` and mean something else.
    #[serde(default)]
    unless: Cues,
}

impl Statements {
    pub fn load(resources: &Resources) -> Result<Self> {
        resources.yaml("config/words/tutor.yaml")
    }

    /// `likeliest` is the router's guess, which the message's own words may overrule.
    pub fn read(&self, curriculum: &Curriculum, message: &str, likeliest: &Intent) -> Statement {
        let folded = text::fold(message);
        let mut progress = self.progress_in(curriculum, &folded);
        let asks_next = self.asks_what_next.are_in(&folded);
        let asks = self.questions.are_in(&folded) || self.asks_to_explain.are_in(&folded);
        let asks_to_store = self.asks_to_store.are_in(&folded);
        let is_personal = self.personal.are_in(&self.not_personal.replace(&folded, " "));
        let is_own_learning = self.learning.are_in(&folded) && !self.is_no_statement(&folded);
        let intent = match progress.is_empty() {
            false if asks_next || asks && *likeliest == RECOMMEND => UPDATE_RECOMMEND,
            // "我在学 RAG，重排是什么" is a question with some background.
            false if !asks_to_store && (asks || *likeliest == Intent::SEARCH && !is_personal) => {
                Intent::SEARCH
            }
            false => UPDATE,
            true if *likeliest != UPDATE => likeliest.clone(),
            true if asks_next => RECOMMEND,
            true if asks => Intent::SEARCH,
            // Hearsay, or something finished that is no topic at all.
            true if !is_own_learning && !asks_to_store => Intent::CHAT,
            true => UPDATE,
        };
        progress.retain(|_, _| intents::is_update(&intent));
        Statement { intent, progress }
    }

    pub fn progress_in(&self, curriculum: &Curriculum, folded: &str) -> IndexMap<String, Mastery> {
        let mut progress = IndexMap::new();
        // Topics that wait for a verdict, and those that the last verdict was about.
        let (mut waiting, mut last): (Vec<&str>, Vec<&str>) = (Vec::new(), Vec::new());
        let mut is_hearsay = false;
        for (topics, words) in
            self.clauses(folded).iter().flat_map(|clause| self.pieces(curriculum, clause))
        {
            // Somebody else stays the subject until the learner speaks of themselves.
            is_hearsay =
                self.names_other_people(&words) || is_hearsay && !self.oneself.are_in(&words);
            match self.verdict(&words) {
                _ if is_hearsay => (waiting, last) = (Vec::new(), Vec::new()),
                Some(mastery) => {
                    waiting.extend(topics);
                    // "RAG 看了一点，还没学完": the second clause is about RAG too.
                    last = if waiting.is_empty() { last } else { std::mem::take(&mut waiting) };
                    progress.extend(last.iter().map(|topic| ((*topic).to_owned(), mastery)));
                }
                None if self.filler.make_up(&words) => waiting.extend(topics),
                None if self.is_no_statement(&words) => (waiting, last) = (Vec::new(), Vec::new()),
                None => waiting.extend(topics.iter().filter(|_| words.len() <= MAX_ASIDE_BYTES)),
            }
            // "学完了 Python，RAG 也是": a trailing list shares the verdict before it.
            if let Some(mastery) = last.first().and_then(|topic| progress.get(*topic).copied())
                && self.likewise.are_in(&words)
                && self.likewise.make_up(&words)
            {
                progress.extend(waiting.drain(..).map(|topic| (topic.to_owned(), mastery)));
            }
        }
        progress
    }

    fn clauses(&self, folded: &str) -> Vec<String> {
        let corrected = self.corrections.replace(&self.no_corrections.replace(folded, "?"), "是");
        let marked = self.clause_ends.replace(&corrected, "$0\0");
        let marked = regex!(r"[,。;!?\n]|\. ").replace_all(&marked, "$0\0");
        marked.split('\0').map(|clause| clause.trim().to_owned()).collect()
    }

    /// Each list of topics in a clause, with the words that are about it.
    fn pieces<'a>(&self, curriculum: &'a Curriculum, clause: &str) -> Vec<(Vec<&'a str>, String)> {
        let mentions = curriculum.mentions(clause);
        let Some((first, _)) = mentions.first() else {
            return vec![(Vec::new(), clause.to_owned())];
        };
        let mut pieces = vec![(Vec::new(), clause[..first.start].to_owned())];
        for (at, (range, topic)) in mentions.iter().enumerate() {
            let Some((topics, words)) = pieces.last_mut() else { break };
            topics.push(*topic);
            let next = mentions.get(at + 1).map(|(next, _)| next.start);
            let gap = &clause[range.end..next.unwrap_or(clause.len())];
            let ends_list = next.is_some() && !self.and.make_up(gap);
            // The words between two lists may close the first, open the second, or both.
            let divides = |at: &usize| {
                self.leads_in.make_up(&gap[*at..]) && self.verdict(&gap[..*at]).is_some()
            };
            let cut = match (ends_list, self.verdict(words)) {
                (false, _) => gap.len(),
                (true, Some(_)) => 0,
                (true, None) => {
                    gap.char_indices().map(|(at, _)| at).take(40).find(divides).unwrap_or(gap.len())
                }
            };
            *words += &gap[..cut];
            if ends_list {
                pieces.push((Vec::new(), gap[cut..].to_owned()));
            }
        }
        pieces
    }

    /// A question, a supposition, a plan, or news of somebody else.
    fn is_no_statement(&self, words: &str) -> bool {
        let words = self.no_questions.replace(words, "");
        self.questions.are_in(&words)
            || self.not_a_fact.are_in(&words)
            || self.names_other_people(&words)
            || self.afterwards.are_in(&words) && !self.already.are_in(&words)
    }

    fn names_other_people(&self, words: &str) -> bool {
        self.other_people.are_in(&self.not_other_people.replace(words, ""))
    }

    fn verdict(&self, words: &str) -> Option<Mastery> {
        let fits = |verdict: &&Verdict| verdict.words.are_in(&verdict.unless.replace(words, " "));
        self.verdicts
            .iter()
            .find(fits)
            .filter(|_| !self.is_no_statement(words))
            .map(|verdict| verdict.state)
            .filter(|state| *state != Mastery::Mastered || !self.names_something_else(words))
    }

    /// In "Python 进程结束了" it is the process that has ended.
    fn names_something_else(&self, words: &str) -> bool {
        let lists = self
            .verdicts
            .iter()
            .map(|verdict| &verdict.words)
            .chain([&self.asks_to_store, &self.study_things]);
        let rest = lists.fold(words.to_owned(), |rest, list| list.replace(&rest, " "));
        words::words(&rest).iter().any(|word| {
            word.class != Class::Other && (word.text.is_ascii() || text::char_count(word.text) > 1)
        })
    }

    /// Whether a model that finds this topic mastered is contradicted by the message's own words.
    pub fn rules_out_mastery(&self, curriculum: &Curriculum, folded: &str, topic: &str) -> bool {
        let clauses = self.clauses(folded);
        let pieces = clauses.iter().flat_map(|clause| self.pieces(curriculum, clause));
        match self.progress_in(curriculum, folded).get(topic) {
            Some(stated) => *stated != Mastery::Mastered,
            None => pieces.filter(|(topics, _)| topics.contains(&topic)).any(|(_, words)| {
                self.is_no_statement(&words) || self.names_something_else(&words)
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Home;

    #[test]
    fn statements_are_stored_and_questions_plans_and_hearsay_are_not() {
        let settings = Home::new().settings();
        let curriculum =
            Curriculum::of_listed(settings.resources.yaml("config/curriculum.yaml").unwrap())
                .unwrap();
        let statements = Statements::load(&settings.resources).unwrap();
        let cases = [
            ("Python 学完了，下一步学什么", "Python=M"),
            ("python学完了下一步学啥", "Python=M"),
            ("提示词和RAG都搞定了，MCP还没碰", "Prompt 工程=M RAG=M MCP=N"),
            ("Python学完了正在学RAG", "Python=M RAG=L"),
            ("学完了Python异步正在看MCP", "Python 异步=M MCP=L"),
            ("RAG学完了MCP还没开始", "RAG=M MCP=N"),
            ("还没把 LangGraph 学完", "LangGraph=L"),
            ("关于协程，我已经很熟了", "Python 异步=M"),
            ("Python，RAG，MCP 都掌握了", "Python=M RAG=M MCP=M"),
            ("RAG 学完了，MCP 也是", "RAG=M MCP=M"),
            ("智能体快看完了", "Agent 架构=L"),
            ("RAG 学完了，可以学 LangGraph 吗", "RAG=M"),
            ("I finished Python but haven't started MCP", "Python=M MCP=N"),
            ("学完 Python 要多久", ""),
            ("如果学完 RAG 就去找工作", ""),
            ("我同事精通 MCP", ""),
            ("打算下周开始学 RAG", ""),
            ("storage 搞定了", ""),
            ("学完的不是智能体，是提示词", "Prompt 工程=M"),
            ("RAG 的完整流程", ""),
            ("RAG 完全没头绪", ""),
            ("Prompt 的 token 消耗太大", ""),
            ("Agent 不会调用工具", ""),
            ("MCP 入门教程", ""),
            ("I do not understand MCP", "MCP=N"),
            ("MCP 的额度用完了", ""),
            ("LangGraph 会议结束了", ""),
            ("Python 装完了", ""),
            ("小王学完了 RAG", ""),
            ("我妹学完了 RAG", ""),
            ("我同事很厉害，学完了 RAG", ""),
            ("同事学完了 RAG，我学完了 MCP", "MCP=M"),
            ("The RAG job finished", ""),
            ("I don’t know MCP", "MCP=N"),
            ("RAG 的教程我上周末看完了", "RAG=M"),
        ];
        for (message, expected) in cases {
            let progress = statements.progress_in(&curriculum, &text::fold(message));
            let letter = |mastery: &Mastery| format!("{mastery:?}").remove(0);
            let read: Vec<String> = progress
                .iter()
                .map(|(topic, mastery)| format!("{topic}={}", letter(mastery)))
                .collect();
            assert_eq!(read.join(" "), expected, "{message}");
        }

        let intents = [
            ("我在学 RAG，记忆模块是什么", UPDATE, Intent::SEARCH),
            ("LangGraph 快速上手", Intent::SEARCH, Intent::SEARCH),
            ("我刚上手 LangGraph", Intent::SEARCH, UPDATE),
            ("碗洗完了", UPDATE, Intent::CHAT),
            ("我学完了", UPDATE, UPDATE),
        ];
        for (message, likeliest, expected) in intents {
            assert_eq!(
                statements.read(&curriculum, message, &likeliest).intent,
                expected,
                "{message}"
            );
        }
    }
}
