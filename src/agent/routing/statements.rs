//! Reads what a learner says about their own progress.
//!
//! A message is cut into clauses, each clause into one piece for each list of topics, and each
//! piece is judged by its words alone, with the topics taken out.

use indexmap::IndexMap;

use crate::agent::curriculum::Curriculum;
use crate::mastery::Mastery;
use crate::text;
use crate::turn::Intent;

/// The intent and the progress of a message, given the intents that the router finds likely.
pub fn refine(
    curriculum: &Curriculum,
    message: &str,
    ranked: &[Intent],
) -> (Intent, IndexMap<String, Mastery>) {
    let folded = text::fold(message);
    let likeliest = ranked.first().copied().unwrap_or(Intent::Search);
    let progress = progress_in(curriculum, &folded);
    let asks_next = regex!(concat!(
        "(学|看|读|搞|攻|啃|补)(点|些|个)?(什么|啥|哪)|推荐|建议|路线|规划|计划一下|安排|下一[步个门]|从哪.{0,3}(开始|入手|学)|(资料|材料|教程)[吗么]|有没有.{0,8}(资料|材料|教程)|接下来|然后呢|后面呢|往哪|方向|怎么走|该干(啥|嘛|什么)",
        r"|(可以|能|该)(开始|直接|去|接着)?(学|上|看).{0,14}[吗么?]|\bnext\b|recommend|should i (learn|study)",
    ))
    .is_match(&folded);
    let asks = is_question(&folded)
        || regex!("讲讲|讲一下|解释|介绍|说说|教我|举个|explain").is_match(&folded);
    let asks_to_store =
        regex!("记一?下|记上|记录|标记|更新.{0,4}进度|[改标][成为]").is_match(&folded);
    // "MCP 入门" alone is something to look up. A statement has a speaker or a time.
    let is_personal = regex!(r"我[^的]|[了啦已刚还]|在[学看啃读]|\bi\b").is_match(&folded);
    let is_own_learning =
        regex!("学|掌握|进度|learn|stud").is_match(&folded) && !is_no_statement(&folded);
    let intent = match (progress.is_empty(), likeliest) {
        (false, _) if asks_next => Intent::UpdateRecommend,
        (false, Intent::Recommend) if asks => Intent::UpdateRecommend,
        // "我在学 RAG，重排是什么" is a question with some background.
        (false, _) if asks && !asks_to_store => Intent::Search,
        (false, Intent::Search) if !is_personal && !asks_to_store => Intent::Search,
        (false, _) => Intent::Update,
        (true, Intent::Update) if asks_next => Intent::Recommend,
        (true, Intent::Update) if asks => Intent::Search,
        // Hearsay, or something finished that is no topic at all.
        (true, Intent::Update) if !is_own_learning && !asks_to_store => Intent::Chat,
        (true, other) => other,
    };
    let is_update = matches!(intent, Intent::Update | Intent::UpdateRecommend);
    (intent, if is_update { progress } else { IndexMap::new() })
}

fn progress_in(curriculum: &Curriculum, folded: &str) -> IndexMap<String, Mastery> {
    let boundary = regex!(
        r"[,。;!\n]|\. |\?|但是?|不过|可是|而且?|\bbut\b|下一步|接下来|然后|接着|(?:该|再|还能|还要)(?:学|看)"
    );
    // In "学完的不是 RAG，是 MCP", only what follows the correction counts.
    let corrected = regex!(r"([^是]|^)不是[^,。;!?]{1,16},\s*而?是").replace_all(folded, "$1");
    let marked = boundary.replace_all(&corrected, "$0\0");
    let mut progress = IndexMap::new();
    // Topics that wait for a verdict, and those that the last verdict was about.
    let (mut waiting, mut last): (Vec<&str>, Vec<&str>) = (Vec::new(), Vec::new());
    for (topics, words) in marked.split('\0').flat_map(|clause| pieces(curriculum, clause)) {
        let is_bare = regex!(r"^[\W和跟与及还有也都我的]*(and)?\W*$").is_match(&words);
        match verdict(&words) {
            Some(mastery) => {
                waiting.extend(topics);
                // "RAG 看了一点，还没学完": the second clause is about RAG too.
                last = if waiting.is_empty() { last } else { std::mem::take(&mut waiting) };
                progress.extend(last.iter().map(|topic| ((*topic).to_owned(), mastery)));
            }
            None if is_bare || !topics.is_empty() && !is_no_statement(&words) => {
                waiting.extend(topics.iter().filter(|_| is_bare || words.len() <= 24))
            }
            None if is_no_statement(&words) => (waiting, last) = (Vec::new(), Vec::new()),
            None => {}
        }
        // "学完了 Python，RAG 也是": a trailing list shares the verdict before it.
        if let Some(mastery) = last.first().and_then(|topic| progress.get(*topic).copied())
            && regex!(r"^\W*(也是|也一样|同样|还有|以及|too)\W*$").is_match(&words)
        {
            progress.extend(waiting.drain(..).map(|topic| (topic.to_owned(), mastery)));
        }
    }
    progress
}

/// Each list of topics in a clause, with the words that are about it.
fn pieces<'a>(curriculum: &'a Curriculum, clause: &str) -> Vec<(Vec<&'a str>, String)> {
    let mentions = curriculum.mentions(clause);
    let Some((first, _)) = mentions.first() else { return vec![(Vec::new(), clause.to_owned())] };
    let mut pieces = vec![(Vec::new(), clause[..first.start].to_owned())];
    let text_after = |at: usize| {
        &clause
            [mentions[at].0.end..mentions.get(at + 1).map_or(clause.len(), |(next, _)| next.start)]
    };
    for (at, (_, topic)) in mentions.iter().enumerate() {
        let Some((topics, words)) = pieces.last_mut() else { break };
        topics.push(*topic);
        let gap = text_after(at);
        let ends_list =
            at + 1 < mentions.len() && !regex!(r"^[\W和跟与及以还有]*(and)?\W*$").is_match(gap);
        // The words between two lists may close the first, open the second, or both.
        let opening = regex!(concat!(
            "^(现在|目前|最近|正在|正|在|刚刚?|开始|还没|没|准备|打算|想|可以|能|就",
            r"|also|now|am|学完了?|掌握了|学|看|啃|读|\s)+$",
        ));
        let divides = |at: &usize| opening.is_match(&gap[*at..]) && verdict(&gap[..*at]).is_some();
        let cut = match (ends_list, verdict(words)) {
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

fn is_question(words: &str) -> bool {
    regex!(r"\?|[吗么呢]\W*$|多久|多长|多少|怎么|怎样|如何|什么|为啥|哪|几[天周个]|是不是|能不能|算不算|要不要|难不难|有没有|是啥|\b(how|what|which|why)\b").is_match(words)
}

/// A question, a supposition, a plan, or news of somebody else.
fn is_no_statement(words: &str) -> bool {
    let words = regex!("没(什么|啥)(问题|难度)|[没不]怎么|什么都").replace_all(words, "");
    is_question(&words)
        || regex!(r"如果|假如|要是|万一|^\W*等|才能|才算|[之以]前要|需要|必须|想|打算|准备|计划|希望|争取|要学|朋友|同事|同学|室友|[^其]他|^他|她|别人|\b(if|want|plan|will|going to)\b").is_match(&words)
        || regex!(r"(完|会|掌握)\s*[之以]?后").is_match(&words) && !words.contains("已经")
}

fn verdict(words: &str) -> Option<Mastery> {
    use Mastery::{Learning, Mastered, NotStarted};
    if is_no_statement(words) {
        return None;
    }
    // The first rule that fits decides, so negations come before what they negate.
    let rules = [
        (regex!("没(有|什么|啥)?(问题|难度)|不在话下"), Mastered),
        (
            regex!(
                "(完全|根本|压根|一点[儿也都]+)(不|没)(会|懂|学|看|碰|接触|了解|基础)|一窍不通|零基础|未开始|重置|清零|not started"
            ),
            NotStarted,
        ),
        (
            regex!(
                r"(没|未|不|谈不上|算不上).{0,5}(完|透|熟|懂|掌握|明白|学会|扎实|精通|搞定|学好)|不太会|(not|n't) (yet )?(finish|done|master)"
            ),
            Learning,
        ),
        (
            regex!(
                r"(没|未|不曾)有?(怎么)?(开始|学|看|碰|接触|用|动|了解|入门)|不会([用写啊呢呀]|\W|$)|never|n't (start|learn|touch)"
            ),
            NotStarted,
        ),
        (
            regex!(
                "(快|就要|马上|即将).{0,3}完|一半|一点|一些|一部分|半懂|皮毛|学到|看到|还差|忘|生疏|复习|重新?学|学习中|进行中|halfway"
            ),
            Learning,
        ),
        (
            regex!(
                r"完([^全整善美]|$)|掌握|学会|会了|会用|搞定|熟|精通|懂了|搞懂|弄懂|明白了|拿下|毕业|通关|结束|吃透|学过|过了一遍|都会|我会|学好了|(?-u:\b)ok(?-u:\b)|差不多了|\b(done|finished|mastered|completed|know|learn(ed|t))\b"
            ),
            Mastered,
        ),
        (
            regex!(
                r"正在?(学|看|啃|读|搞|研究)|在(学|看|啃|读|搞|研究|练)|开始|入门([^教指资书课]|$)|入坑|接触|上手|起步|刚学|学着|\b(learning|studying|started|reading|working on)\b"
            ),
            Learning,
        ),
    ];
    rules.into_iter().find(|(pattern, _)| pattern.is_match(words)).map(|(_, mastery)| mastery)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Home;

    #[test]
    fn statements_are_stored_and_questions_plans_and_hearsay_are_not() {
        let settings = Home::new().settings();
        let curriculum =
            Curriculum::load(&settings.resources, Some("config/curriculum.yaml")).unwrap();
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
        ];
        for (message, expected) in cases {
            let progress = progress_in(&curriculum, &text::fold(message));
            let letter = |mastery: &Mastery| format!("{mastery:?}").remove(0);
            let read: Vec<String> = progress
                .iter()
                .map(|(topic, mastery)| format!("{topic}={}", letter(mastery)))
                .collect();
            assert_eq!(read.join(" "), expected, "{message}");
        }

        let intents = [
            ("我在学 RAG，记忆模块是什么", Intent::Update, Intent::Search),
            ("LangGraph 快速上手", Intent::Search, Intent::Search),
            ("我刚上手 LangGraph", Intent::Search, Intent::Update),
            ("碗洗完了", Intent::Update, Intent::Chat),
            ("我学完了", Intent::Update, Intent::Update),
        ];
        for (message, likeliest, expected) in intents {
            assert_eq!(refine(&curriculum, message, &[likeliest]).0, expected, "{message}");
        }
    }
}
