//! A chat model's reply counts for what it is, and its mistakes reach no customer.

use super::*;
use crate::testing::Response;
use crate::turn::{Check, Flaw, Reason};

/// `{n}` in the reply becomes the number of the passage that holds the phrase.
fn citing(phrase: &'static str, reply: &'static str) -> Server {
    Server::start(move |request| {
        let sent = last_message(&request.body);
        let before = &sent[..sent.find(phrase).unwrap_or(0)];
        let number =
            regex!(r"\[([0-9]+)\]").captures_iter(before).last().map(|parts| parts[1].to_owned());
        Response::says(&reply.replace("{n}", &number.unwrap_or_default()))
    })
}

fn as_customer(provider: &Server) -> Seat {
    let mut seat = Seat::support(Some(provider));
    seat.sit("1001", Audience::Customer);
    seat
}

#[test]
fn a_supported_reply_is_found_in_one_request_though_search_was_unsure_and_nothing_was_cited() {
    let (provider, question) =
        (citing("", "滤网每120天更换一次就好。"), "那个过滤的东西啥时候得更换");
    assert_ne!(
        Seat::support(None).ask(question).decision.confidence(),
        Some(crate::passage::Confidence::Found)
    );
    let turn = as_customer(&provider).ask(question);
    assert_eq!(
        (turn.decision.reason, turn.decision.answer()),
        (Reason::Supported, Some("滤网每120天更换一次就好。"))
    );
    assert_eq!(
        (turn.sources[0].passage.title(), turn.sources.len(), provider.received().len()),
        ("滤网多久更换一次？", 1, 1)
    );
}

#[test]
fn a_failed_draft_stays_with_staff_as_withdrawn_and_is_never_sent_again() {
    let provider = citing("120", "滤网每 777 天更换一次 [{n}]。");
    let own_words = "滤网每 120 天更换一次，每周轻拍除尘。";
    let to_customer = as_customer(&provider).ask("滤网多久更换");
    assert_eq!(
        (to_customer.reply, to_customer.engine),
        (format!("{own_words} [1]"), Engine::Builtin)
    );

    let mut seat = Seat::support(Some(&provider));
    let turn = seat.ask("滤网多久更换");
    assert!(turn.reply.starts_with("滤网每 777 天") && turn.reply.contains(&Flaw::Figure.label()));
    assert_eq!((turn.decision.answer(), turn.outcome), (Some(own_words), Outcome::Ok));
    assert!(matches!(turn.check, Some(Check::Withdrawn { flaw: Flaw::Figure, .. })));
    seat.sit("1001", Audience::Customer);
    seat.ask("谢谢");
    let seen = format!("{:?} {:?}", seat.conversation.load().unwrap(), provider.streamed().last());
    assert!(!seen.contains("777"), "{seen}");
}

#[test]
fn the_entry_that_a_failed_draft_chose_is_quoted_only_if_it_is_likely() {
    let provider = citing("剪断毛发", "每 777 天剪断毛发 [{n}]。");
    let turn = as_customer(&provider).ask("滤网和主刷多久更换");
    assert!(!turn.decision.answer().unwrap_or_default().contains("剪断毛发"));
}

#[test]
fn a_refusal_is_a_decline_and_a_gap() {
    let mut seat = as_customer(&citing("120", "抱歉，资料里没有这方面的信息 [{n}]。"));
    let turn = seat.ask("滤网多久更换才能享受延保");
    assert_eq!(
        (turn.decision.reason, turn.decision.answer(), turn.sources.len()),
        (Reason::Refused, None, 0)
    );
    assert_eq!(seat.desk.backlog().gaps(&no_notices).unwrap().len(), 1);
}

fn branches(provider: &Server) -> Seat {
    let home = Home::new();
    home.write(
        "馆/问答.csv",
        "问题,答案,适用门店\n门票多少钱,门票 30 元。,东湖店\n门票多少钱,门票 45 元。,西山店\n",
    );
    let mut seat =
        Seat::with(Flags { docs: Some(home.path("馆")), ..home.flags() }, Some(provider), home);
    seat.sit("1", Audience::Customer);
    seat
}

#[test]
fn a_comparison_gets_each_scopes_passage_and_a_guess_at_one_is_asked_about() {
    let provider = citing("30 元", "东湖店门票 30 元 [{n}]。");
    assert_eq!(branches(&provider).ask("哪家店门票最便宜").decision.reason, Reason::Supported);
    assert!(
        ["30 元", "45 元"]
            .iter()
            .all(|price| last_message(&provider.streamed()[0]).contains(price))
    );
    let guessed = branches(&citing("30 元", "门票 30 元 [{n}]。")).ask("哪家店门票最便宜");
    assert_eq!(guessed.decision.choices(), ["东湖店", "西山店"]);
}

#[test]
fn passages_keep_to_the_providers_budget_and_prompts_to_the_language() {
    let (provider, home) = (citing("", "好"), Home::new());
    home.write("config/providers.yaml", "custom: {context_chars: 200}");
    let mut seat = Seat::open("support", Some(&provider), home);
    crate::text::locale::THREAD_LANGUAGE.set(Some(crate::text::locale::Language::En));
    seat.ask("滤网和边刷多久更换，电池充电呢");
    let request = &provider.streamed()[0];
    assert!(
        last_message(request).contains("Passages:\n[1]") && !last_message(request).contains("[5]")
    );
}

#[test]
fn code_looks_up_the_weather_and_the_model_adds_only_advice() {
    let reply = |advice| as_customer(&citing("", advice)).ask("杭州今天天气适合拖地吗").reply;
    let (sound, invented) = (reply("建议改天再拖。"), reply("湿度 17%，适合拖地。"));
    assert!(sound.starts_with("**浙江 杭州市**") && sound.contains("改天再拖"), "{sound}");
    assert!(!invented.contains("17%") && invented.contains("有降水"), "{invented}");
}

#[test]
fn an_unlikely_internal_entry_does_not_make_a_reply_one_for_staff() {
    let (provider, home) = (citing("", "滤网每 120 天更换一次。"), Home::new());
    home.write("corpus/support/内部.md", "## 促销多久一次？\n\n每季度一次。");
    let mut seat = Seat::open("support", Some(&provider), home);
    assert_eq!(
        ["滤网多久更换", "促销多久一次"].map(|question| seat.ask(question).is_staff_only()),
        [false, true]
    );
}

#[test]
fn a_failed_draft_does_not_make_an_answer_of_the_only_entry() {
    let (provider, home) = (citing("九点", "单据已经到了，共 777 件 [{n}]。"), Home::new());
    home.write("馆/a.md", "本馆九点开门。");
    let mut seat =
        Seat::with(Flags { docs: Some(home.path("馆")), ..home.flags() }, Some(&provider), home);
    seat.warm_up();
    let turn = seat.ask("请查一下单据 B2002 到哪了");
    assert!(matches!(turn.check, Some(Check::Withdrawn { .. })));
    assert_ne!(turn.decision.reason, Reason::Quoted);
}
