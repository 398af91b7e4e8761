use super::*;
use crate::passage::Confidence;
use crate::text::locale::{Language, THREAD_LANGUAGE};
use crate::turn::Mode;

#[test]
fn a_question_gets_its_answer_and_a_citation() {
    let turn = Seat::support(None).ask("滤网多久更换");
    assert!(turn.reply.starts_with("滤网每 120 天更换一次，每周轻拍除尘。 [1]"), "{}", turn.reply);
    assert_eq!(
        (turn.engine.clone(), turn.sources[0].passage.citation()),
        (Engine::Builtin, "手册.md:5".into())
    );
    assert_eq!(calls(&turn), ["rag_summarize"]);
}

#[test]
fn what_the_documents_lack_is_admitted() {
    let turn = Seat::support(None).ask("说明书有没有葡萄牙语版本");
    assert_eq!(
        (turn.decision.confidence(), turn.reply),
        (Some(Confidence::None), t!("builtin.not_covered"))
    );
}

#[test]
fn a_follow_up_keeps_the_topic_and_a_new_topic_drops_it() {
    let mut desk = Seat::support(None);
    desk.ask("边刷变形了");
    assert_eq!(desk.ask("那多久换一次").sources[0].passage.title(), "边刷多久更换一次？");
    assert_eq!(desk.ask("电池怎样存放").decision.topic.as_deref(), Some("电池怎样存放"));
}

#[test]
fn steps_that_did_not_help_are_not_given_again() {
    let mut desk = Seat::support(None);
    assert!(desk.ask("无法充电怎么办").reply.contains("擦净充电触点"));
    let next = desk.ask("试过了，还是不行").reply;
    assert!(next.contains("换一个插座") && !next.contains("擦净充电触点"), "{next}");
}

#[test]
fn a_complaint_about_something_else_is_a_new_problem() {
    let mut desk = Seat::support(None);
    desk.ask("滤网多久更换");
    assert_eq!(
        desk.ask("换了电池还是不能开机").decision.topic.as_deref(),
        Some("换了电池还是不能开机")
    );
}

#[test]
fn weather_asks_for_a_city_remembers_it_and_leads_to_advice() {
    let mut desk = Seat::support(None);
    assert_eq!(desk.ask("今天天气适合拖地吗").reply, t!("builtin.which_city"));
    let turn = desk.ask("杭州");
    assert!(
        turn.reply.starts_with("**浙江 杭州市**") && turn.reply.contains("有降水"),
        "{}",
        turn.reply
    );
    assert!(desk.weather.received()[2].path.starts_with("/v1/forecast?latitude=30.25&"));

    desk.conversation.switch_to(None);
    assert_eq!(
        calls(&desk.ask("2020年3月5日的天气怎么样"))[..2],
        ["get_user_location", "get_weather"]
    );
    assert!(desk.weather.received()[5].path.starts_with("/v1/archive?"));
}

#[test]
fn a_report_runs_the_whole_flow_for_the_month_asked() {
    let turn = Seat::support(None).ask("生成2026年3月的使用报告");
    assert_eq!((turn.intent.clone(), turn.mode), (Some(crate::turn::Intent::REPORT), Mode::Report));
    assert_eq!(
        calls(&turn)[..5],
        [
            "get_user_id",
            "get_current_month",
            "fill_context_for_report",
            "fetch_external_data",
            "rag_summarize"
        ]
    );
    let document = turn.document.unwrap();
    assert_eq!(document.file_name, "智扫通使用报告-1001-2026-03.md");
    assert!(document.markdown.starts_with("# 智扫通扫地机器人使用情况报告与保养建议\n"));
}

#[test]
fn a_hazard_gets_the_safety_advice_first_from_either_engine() {
    let provider = Server::scripted([crate::testing::Response::says("请联系售后。")]);
    for mut desk in [Seat::support(None), Seat::support(Some(&provider))] {
        assert!(desk.ask("充电时闻到一股焦味").reply.starts_with("**请立即停止使用。**"));
        assert!(!desk.ask("无法充电，但没有焦味").reply.contains("停止使用"));
    }
}

#[test]
fn a_handoff_holds_the_problem_the_steps_and_the_passages() {
    let mut desk = Seat::support(None);
    desk.ask("无法充电怎么办");
    let note = desk.perform(Task::handoff(), usize::MAX).document.unwrap().markdown;
    assert!(
        ["无法充电怎么办", "擦净充电触点", "手册.md:31"].iter().all(|part| note.contains(part)),
        "{note}"
    );
}

#[test]
fn a_third_assistant_needs_only_files() {
    let home = Home::new();
    home.write(
        "config/assistants/hr.yaml",
        "{title: 人事, introduction: 你好, corpus: hr, tools: [rag_summarize]}",
    );
    home.write("hr/假期.txt", "年假有几天？\n每年十天。");
    assert_eq!(Seat::open("hr", None, home).ask("年假有几天").reply, "每年十天。 [1]");
}

#[test]
fn a_handoff_reads_the_same_after_a_change_of_language() {
    let mut desk = Seat::support(None);
    desk.ask("无法充电怎么办");
    THREAD_LANGUAGE.set(Some(Language::En));
    let note = desk.perform(Task::handoff(), usize::MAX);
    assert!(note.reply.contains("擦净充电触点"), "{}", note.reply);
    assert_eq!(Task::of(&note), Task::handoff());
}

#[test]
fn another_assistant_gets_the_forecast_without_the_samples_advice() {
    let home = Home::new();
    let tools = "[rag_summarize, get_weather], intents: config/intents/support.yaml";
    home.write(
        "config/assistants/park.yaml",
        format!("{{title: 公园, introduction: 你好, corpus: park, tools: {tools}}}"),
    );
    home.write("park/a.txt", "九点开园。");
    let turn = Seat::open("park", None, home).ask("杭州今天天气怎么样");
    assert_eq!(
        (calls(&turn), turn.reply.split("\n\n").count()),
        (vec!["get_weather".to_owned()], 2)
    );
}

#[test]
fn an_unknown_tool_or_intent_is_named_with_its_file() {
    for (file, contents, name) in [
        ("config/assistants/support.yaml", "tools: [rag_summarise]", "rag_summarise"),
        ("config/intents/support.yaml", "wether: [下雨吗]", "wether"),
    ] {
        let home = Home::new();
        home.write(file, contents);
        let application = Application::open(home.settings(), RUNTIME.handle().clone()).unwrap();
        let message = format!("{:#}", application.desk().err().unwrap());
        assert!(message.contains(file) && message.contains(name), "{message}");
    }
}
