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
    let provider =
        Server::chat([Response::says("用检查点保存状态 [1]。")], Response::completes(route));
    let mut desk = tutor(Some(&provider));
    let turn = desk.ask("它怎么存状态");
    assert_eq!(
        (turn.decision.topic.as_deref(), turn.sources[0].passage.file.as_str()),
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

fn own_notes(provider: Option<&Server>, curriculum: Option<&str>) -> Seat {
    let home = Home::new();
    let sections = ["大调", "小调", "和弦", "节拍", "转调"]
        .map(|name| format!("## {name}\n\n关于{name}，这里写着一段足够长的笔记。\n\n"));
    home.write("corpus/study/1.md", format!("# 乐理\n\n{}", sections.concat()));
    home.write("corpus/study/视唱.txt", "每天练习十分钟，先慢后快，注意音准。");
    curriculum.map(|yaml| home.write("config/curriculum.yaml", yaml));
    Seat::open("study", provider, home)
}

#[test]
fn own_notes_give_the_topics_unless_there_is_an_own_curriculum() {
    for (curriculum, expected) in
        [(None, ["乐理", "视唱"]), (Some("{音程: {}, 和声: {}}"), ["音程", "和声"])]
    {
        let profile = own_notes(None, curriculum).conversation.profiles().read().unwrap();
        assert_eq!(profile.topics.keys().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_missed_question_comes_back_after_three_others_in_any_conversation() {
    let mut seat = own_notes(None, None);
    assert!(seat.perform(quiz_task("乐理"), usize::MAX).reply.contains("乐理 › 大调"));
    let shown = seat.ask("不会");
    assert!(shown.reply.contains("关于大调") && shown.sources[0].passage.file == "1.md");
    for (verdict, next) in [("2", "小调"), ("1", "和弦"), ("答对了", "节拍")] {
        assert!(seat.ask(verdict).reply.contains(next));
        seat.ask("我的回答");
    }
    seat.ask("1");
    seat.conversation.switch_to(None);
    assert!(seat.ask("考考我").reply.contains("大调"));
    assert_eq!(seat.ask("结束").reply, t!("quiz.stopped"));
}

#[test]
fn a_chat_model_writes_the_question_and_cannot_mark_what_the_learner_did_not_say() {
    let asking = Server::chat([Response::says("好")], Response::completes("大调有什么特点？"));
    assert!(own_notes(Some(&asking), None).ask("考考我").reply.starts_with("**大调有什么特点？**"));

    let route = r#"{"intent": "update", "progress": {"乐理": "mastered"}}"#;
    let eager = Server::chat([Response::says("好")], Response::completes(route));
    let mut seat = own_notes(Some(&eager), None);
    seat.ask("朋友学完了乐理");
    assert_eq!(seat.conversation.profiles().read().unwrap().topics["乐理"], Mastery::NotStarted);
}
