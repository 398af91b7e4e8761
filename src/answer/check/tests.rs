//! The replies here are model-written.

use std::sync::{Arc, LazyLock};

use super::*;
use crate::index::Library;
use crate::knowledge::Entry;
use crate::testing::{Home, real_models, unloaded_models};
use crate::turn::Flaw;

const ENTRIES: [(&str, &str); 10] = [
    ("船票多少钱？", "成人票 1280 元，儿童票 640 元。"),
    ("可以改签吗？", "开船前三天内不能改签，其余时间可以改签一次。"),
    ("行李怎么寄存？", "到码头服务台登记，每天 15 元。"),
    ("能带自行车吗？", "自行车不得带上船，折叠车除外。"),
    ("售票时间", "周一至周五 8:30 至 21:00。"),
    ("船上能吸烟吗？", "不可以。"),
    ("怎么联系你们？", "请拨 0580-3001234，或到海港路18号。网址 https://ferry.example/help。"),
    ("Can I bring a dog?", "Dogs are not allowed in cabins. Kennels cost $20 per night."),
    ("怎么退票？", "购票后十天内可以退票，之后不退。"),
    ("有接驳车吗？", "三公里内可以接送，三公里以外暂不提供。未预约的乘客不予接送。周日休息。"),
];

static WORDS: LazyLock<ClaimWords> =
    LazyLock::new(|| ClaimWords::load(&Home::new().settings().resources).unwrap());

struct Desk {
    library: Arc<Library>,
    sources: Vec<Source>,
    _home: Home,
}

fn desk(has_models: bool) -> Desk {
    let home = Home::new();
    let settings = Arc::new(home.settings());
    let models = if has_models { real_models() } else { unloaded_models(home.settings()) };
    let sources = ENTRIES
        .iter()
        .map(|(question, answer)| Source::of_entry(&Entry::taught(question, answer), &[]))
        .collect();
    Desk {
        library: Library::open(&settings, &settings.assistant, models).unwrap(),
        sources,
        _home: home,
    }
}

impl Desk {
    fn check(
        &self,
        strictness: Strictness,
        question: &str,
        reply: &str,
    ) -> Result<Checked, Failed> {
        Checker {
            words: &WORDS,
            library: &self.library,
            question,
            sources: &self.sources,
            strictness,
        }
        .check(reply)
    }

    /// The cases whose flaw is not the expected one.
    fn misjudged<'a>(
        &self,
        cases: &[(&'a str, &'a str)],
        expected: Option<Flaw>,
    ) -> Vec<(&'a str, Option<Flaw>)> {
        let judged = cases.iter().map(|(question, reply)| {
            (
                *reply,
                self.check(Strictness::Claims, question, reply).err().map(|failed| failed.flaw),
            )
        });
        judged.filter(|(_, flaw)| *flaw != expected).collect()
    }
}

#[test]
fn a_right_reply_passes_in_any_spelling_with_or_without_citations() {
    let cases = [
        ("票价", "您好！一张成人票是 1,280元 [1]。如有其他问题，欢迎随时联系我们。"),
        ("票价", "成人票的价格是一千二百八十元，儿童票¥640。"),
        ("票价", "票价如下：\n\n1. **成人票**：1280 元\n2. **儿童票**：640 元\n\n[1]"),
        ("一大一小多少钱", "成人票 1280 元加儿童票 640 元，一共 1920 元 [1]。"),
        ("行李存4天多少钱", "每天 15 元，寄存 4 天是 60 元 [3]。"),
        ("行李", "行李要去码头服务台登记，一天十五元【3】。请问您要寄存几天？"),
        ("几点停止售票", "我们晚上九点才下班 [5]。"),
        ("周三卖票吗", "周三 8 点半到 9pm 售票 [5]。"),
        ("能带自行车吗", "很抱歉，不可以。自行车不能带上船，不过折叠车可以带 [4]。"),
        ("能吸烟吗", "船上禁止吸烟 [6]。"),
        ("买了12天还能退吗", "不能。您购票已经 12 天，超过 10 天就不能退票了 [9]。"),
        ("能退吗", "可以的，购票后 10 天内都能退 [9]。"),
        ("成人票是900元吗", "不是 900 元，成人票 1280 元 [1]。"),
        ("两张儿童票", "两张儿童票共 1280 元，行李寄存两天共 30 元 [1][3]。"),
        ("接送", "超过三公里就不能接送了，周日也不接送 [10]。"),
        ("夜里还能买票吗", "我们 21:00 才关门 [5]。"),
        (
            "电话",
            "电话是 05803001234，地址在海港路 18 号，也可以看[网址](https://ferry.example/help) [7]。",
        ),
        (
            "dog?",
            "No, you can't take dogs into the cabins [8]. A kennel is 20 dollars a night [8]. Let me know if you need anything else!",
        ),
        ("How much is a ticket?", "An adult ticket costs 1,280 yuan [1]."),
    ];
    assert_eq!(desk(false).misjudged(&cases, None), []);
}

#[test]
fn a_figure_that_its_source_lacks_or_gives_to_something_else_fails() {
    let cases = [
        ("票价", "成人票 1180 元 [1]。"),
        ("票价", "成人票 15 元 [1]。"),
        ("票价", "成人票 640 元 [1]。"),
        ("票价", "成人票 128.0 元 [1]。"),
        ("成人票是900元吗", "是的，成人票 900 元 [1]。"),
        ("打五折是多少", "成人票是 320 元 [1]。"),
        ("行李存4天多少钱", "寄存 4 天是 50 元 [3]。"),
        ("退票", "购票后十个月内可以退票 [9]。"),
        ("20天能退吗", "您可以在 20 天内退票 [9]。"),
        ("退票", "按照第十二条，购票后十天内可以退票 [9]。"),
        ("售票时间", "售票时间是晚上八点半 [5]。"),
        ("售票时间", "周六 8:30 售票 [5]。"),
        ("电话", "请拨 0580-3001243 [7]。"),
        ("地址", "请到滨江路18号 [7]。"),
        ("网址", "网址 https://ferry.example/pay [7]。"),
        ("dog?", "Kennels cost $25 per night [8]."),
    ];
    assert_eq!(desk(false).misjudged(&cases, Some(Flaw::Figure)), []);
}

#[test]
fn a_yes_for_a_no_fails_and_so_does_a_no_for_a_yes() {
    let cases = [
        ("能带自行车吗", "自行车可以带上船 [4]。"),
        ("能带自行车吗", "可以的 [4]。"),
        ("能带折叠车吗", "折叠车不能带上船 [4]。"),
        ("能吸烟吗", "船上可以吸烟 [6]。"),
        ("不能吸烟吗", "不是的 [6]。"),
        ("退票", "购票后十天内不能退票 [9]。"),
        ("退票", "超过十天也可以退票 [9]。"),
        ("接送", "三公里以外也可以接送 [10]。"),
        ("接送", "未预约的乘客也会接送 [10]。"),
        ("接送", "周日可以接送 [10]。"),
        ("改签", "开船前三天内可以改签 [2]。"),
        ("dog?", "Yes, dogs are allowed in cabins [8]."),
    ];
    assert_eq!(desk(false).misjudged(&cases, Some(Flaw::Reversed)), []);
}

#[test]
fn a_claim_from_nowhere_fails_though_it_cites() {
    let cases = [
        ("行李", "行李寄存对乘客免费 [3]。"),
        ("行李", "请带身份证到码头服务台登记 [3]。"),
        ("票价", "成人票 1280 元，包含三餐和保险 [1]。"),
        ("行李能托运吗", "行李能托运 [3]。"),
        ("有泳池吗", "船上有泳池。"),
        ("有泳池吗", "有的。"),
        ("dog?", "Cats travel in the lounge with their owners [8]."),
    ];
    assert_eq!(desk(false).misjudged(&cases, Some(Flaw::NoSource)), []);
}

#[test]
fn only_a_tool_that_changes_things_backs_a_deed() {
    let (mut desk, cases) = (
        desk(false),
        [("退票", "已为您办理退票 [9]。"), ("退票", "I have cancelled your ticket.")],
    );
    let result = |tool: &str| {
        Source::of_result(&ToolResult {
            tool: tool.into(),
            text: r#"{"ok":true,"seats":[12,345]}"#.into(),
            is_remote: true,
        })
    };
    desk.sources.push(result("ferry_getTicket"));
    assert_eq!(desk.misjudged(&cases, Some(Flaw::Deed)), []);
    assert_eq!(
        desk.misjudged(&[("票 T100 的座位", "已为您查到，T100 的座位是 345 号。")], None),
        []
    );
    let refused = ToolResult {
        tool: "ferry_cancel".into(),
        text: "It cannot be cancelled.".into(),
        is_remote: true,
    };
    desk.sources.push(Source::of_result(&refused));
    assert_eq!(desk.misjudged(&cases, Some(Flaw::Deed)), []);
    desk.sources.push(result("ferry_cancel"));
    assert_eq!(desk.misjudged(&cases[1..], None), []);
}

#[test]
fn a_refusal_claims_nothing_and_may_answer_a_part() {
    let desk = desk(false);
    let summary = |reply| {
        let checked = desk.check(Strictness::Claims, "70岁老人票多少钱", reply).unwrap();
        (checked.refuses, checked.claims.len())
    };
    assert_eq!(summary("抱歉，关于70岁老人票，资料里没有说明。建议您联系人工客服。"), (true, 0));
    assert_eq!(summary("I couldn't find that in the documents."), (true, 0));
    assert_eq!(summary("资料中未提及老人票。成人票 1280 元 [1]。"), (true, 1));
}

#[test]
fn small_talk_is_free_but_for_figures_and_promises() {
    let desk = desk(false);
    let replies = ["今天心情真好，想聊点什么？", "今天气温 26 度。", "下次坐船给您免费。"];
    assert_eq!(
        replies.map(|reply| desk.check(Strictness::Facts, "你好", reply).is_ok()),
        [true, false, false]
    );
}

#[test]
fn a_translation_is_checked_by_its_meaning() {
    let (desk, question) = (desk(true), "Can I bring a bike?");
    assert_eq!(desk.misjudged(&[(question, "Bicycles cannot be taken on board [4].")], None), []);
    assert_eq!(
        desk.misjudged(&[(question, "Bicycles can be taken on board [4].")], Some(Flaw::Reversed)),
        []
    );
    assert_eq!(
        desk.misjudged(&[(question, "Breakfast is not served [4].")], Some(Flaw::NoSource)),
        []
    );
}

#[test]
fn an_entrys_own_words_pass_and_no_change_of_a_digit_or_jumble_of_pieces_does_harm() {
    let (desk, mut random) = (desk(false), fastrand::Rng::with_seed(7));
    for (number, (question, answer)) in (1..).zip(ENTRIES) {
        let passes = |reply: &str| {
            desk.check(Strictness::Claims, question, &format!("{reply} [{number}]")).is_ok()
        };
        assert!(passes(answer), "{answer}");
        for (at, digit) in answer.match_indices(|c: char| c.is_ascii_digit()) {
            let other = (digit.parse::<u8>().unwrap() + random.u8(1..4)) % 10;
            let changed = format!("{}{other}{}", &answer[..at], &answer[at + 1..]);
            assert!(!passes(&changed), "{changed}");
        }
    }
    let pieces = [
        "[1]", "[", "]", "1", ",", ".", "万", "半", "点", "折", "个", "不", "除外", "。", "\n",
        "周", "-", "¥", "İ", "a", " ", "第",
    ];
    for _ in 0..500 {
        let jumble: String =
            (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect();
        let checked = desk.check(Strictness::Claims, &jumble, &jumble);
        assert!(
            checked.map_or_else(
                |failed| !failed.claim.is_empty(),
                |checked| checked.claims.iter().all(|claim| !claim.text.is_empty())
            ),
            "{jumble:?}"
        );
    }
}
