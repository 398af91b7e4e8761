use super::*;
use crate::testing::Response;
use crate::turn::Intent;

fn tutor(provider: Option<&Server>) -> Seat {
    Seat::open("study", provider, Home::new())
}

fn mastery(desk: &Seat, topic: &str) -> Mastery {
    desk.conversation.profiles().read().unwrap().topics[topic]
}

#[test]
fn progress_is_stored_and_then_recommended_from() {
    let mut desk = tutor(None);
    let turn = desk.ask("Python 学完了，下一步学什么");
    assert_eq!(
        (turn.intent, mastery(&desk, "Python")),
        (Some(Intent::named("update_recommend")), Mastery::Mastered)
    );
    assert!(
        turn.reply.contains("Python：未开始 → 已掌握") && turn.reply.contains("python-async.md"),
        "{}",
        turn.reply
    );

    let plain = desk.ask("我正在学 RAG");
    assert!(
        plain.intent == Some(Intent::named("update")) && plain.reply.contains("1. 继续学 **RAG**"),
        "{}",
        plain.reply
    );
    assert_eq!(desk.ask("学完 MCP 要多久").kept.get("changes"), None);
    assert!(
        desk.perform(report_task(None), usize::MAX)
            .document
            .unwrap()
            .markdown
            .contains("| RAG | 学习中 |")
    );
}

#[test]
fn a_model_routes_in_one_call_and_answers_in_a_second() {
    let route = "```json\n{\"intent\": \"search\", \"query\": \"LangGraph 检查点\", \"progress\": {\"RAG\": \"mastered\"}}\n```";
    let provider = Server::chat([Response::says("用 checkpointer[1]")], Response::completes(route));
    let mut desk = tutor(Some(&provider));
    let turn = desk.ask("它怎么存状态");
    assert_eq!(
        (turn.query.as_deref(), turn.sources[0].passage.file.as_str()),
        (Some("LangGraph 检查点"), "langgraph-basics.md")
    );
    let [routing, answering] = &provider.received()[..] else { panic!("not two requests") };
    assert_eq!(routing.body["temperature"], 0);
    assert!(last_message(&answering.body).contains(&turn.sources[0].passage.text));
    assert_eq!(mastery(&desk, "RAG"), Mastery::NotStarted);
}

#[test]
fn an_unusable_route_falls_back_on_the_built_in_router() {
    for route in [
        "不知道",
        r#"{"intent": "dance"}"#,
        r#"{"intent": "update", "progress": {"烹饪": "mastered"}}"#,
    ] {
        let mut desk =
            tutor(Some(&Server::chat([Response::says("好")], Response::completes(route))));
        desk.ask("MCP 学完了");
        assert_eq!(mastery(&desk, "MCP"), Mastery::Mastered, "{route}");
    }
}

#[test]
fn editing_a_message_takes_back_the_progress_that_it_stored() {
    let mut desk = tutor(None);
    desk.ask("MCP 学完了");
    let (task, cancel) = (Task::message("RAG 学完了"), CancellationToken::new());
    RUNTIME.block_on(desk.conversation.send_instead(&task, &cancel, &mut |_| {})).unwrap();
    assert_eq!(
        ["MCP", "RAG"].map(|topic| mastery(&desk, topic)),
        [Mastery::NotStarted, Mastery::Mastered]
    );
    assert_eq!(desk.conversation.load().unwrap().len(), 1);
}
