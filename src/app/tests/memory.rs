use super::*;
use crate::testing::Response;
use crate::text::char_count;

fn summary(desk: &Seat) -> String {
    serde_json::json!(desk.conversation.inspect().unwrap())["summary"].as_str().unwrap().to_owned()
}

#[test]
fn past_ten_messages_a_summary_goes_with_the_last_six() {
    let provider = Server::scripted([Response::says("好")]);
    let mut desk = Seat::support(Some(&provider));
    for number in 1..=7 {
        desk.ask(&format!("你好 {number}"));
    }
    let requests = provider.streamed();
    assert_eq!([5, 6].map(|at| roles(&requests[at])), ["suauauauauau", "suauauau"]);
    assert!(requests[6]["messages"][0]["content"].as_str().unwrap().contains("模型写的摘要"));
    assert_eq!(requests[6]["messages"][1]["content"], "你好 4");
}

#[test]
fn two_hundred_turns_send_bounded_requests_and_lose_nothing_even_if_summaries_fail() {
    for aside in [Response::completes(&"长".repeat(999)), Response::fails(500, "")] {
        let provider = Server::chat([Response::says("好的")], aside);
        let mut desk = Seat::support(Some(&provider));
        for number in 100..300 {
            desk.ask(&format!("你好，第 {number} 次"));
        }
        let sizes: Vec<usize> =
            provider.streamed().iter().map(|request| char_count(&request.to_string())).collect();
        assert!(sizes.iter().all(|size| *size < sizes[0] + 2000), "{sizes:?}");
        assert!((1..=200).contains(&char_count(&summary(&desk))));
        assert_eq!(desk.conversation.load().unwrap().len(), 200);
    }
}

#[test]
fn the_built_in_engine_summarises_by_extraction() {
    let mut desk = Seat::support(None);
    for message in ["滤网多久更换", "谢谢", "报 E07", "电池怎样存放", "无法充电", "报 E70"]
    {
        desk.ask(message);
    }
    assert_eq!(summary(&desk), "滤网多久更换；报 E07");
}

#[test]
fn gaps_are_grouped_by_meaning_with_the_most_frequent_first() {
    let questions =
        ["有没有英文说明书", "可以分期付款吗", "能分期付款吗", "支持分期支付吗", "可以分期付款吗"];
    let found = questions.map(|question| crate::memory::Gap {
        message: String::new(),
        is_dismissed: false,
        question: question.into(),
        user: "1".parse().unwrap(),
        asked_at: Default::default(),
        kind: crate::memory::GapKind::NotCovered,
    });
    let home = Home::new();
    let settings = std::sync::Arc::new(home.settings());
    let library =
        Library::open(&settings, &settings.assistant, crate::testing::real_models()).unwrap();
    let groups = gaps::group(found.into(), &library).unwrap();
    let shown: Vec<_> =
        groups.iter().map(|group| (group.count, group.questions[0].as_str())).collect();
    assert_eq!(shown, [(4, "可以分期付款吗"), (1, "有没有英文说明书")]);
}
