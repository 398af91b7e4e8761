use super::*;
use crate::testing::Response;
use crate::turn::Mode;

fn tools_offered(request: &Value) -> Vec<&str> {
    request["tools"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|tool| tool["function"]["name"].as_str().unwrap())
        .collect()
}

#[test]
fn a_confident_search_goes_with_the_only_request_and_false_citations_are_dropped() {
    let provider = Server::scripted([Response::says("120 天[1][9]。")]);
    let turn = Seat::support(Some(&provider)).ask("滤网多久更换");
    assert_eq!(
        (turn.reply.as_str(), calls(&turn)),
        ("120 天[1]。", vec!["rag_summarize".to_owned()])
    );
    let [request] = &provider.received()[..] else { panic!("more than one request") };
    assert!(last_message(&request.body).contains("滤网每 120 天更换一次"));
    assert_eq!(tools_offered(&request.body).len(), 7);
}

#[test]
fn a_model_may_search_again_and_its_reasoning_goes_back_with_its_call() {
    let provider = Server::scripted([
        Response::calls("rag_summarize", r#"{"query": "E07"}"#),
        Response::says("剪断毛发。"),
    ]);
    let turn = Seat::support(Some(&provider)).ask("它一直叫唤个不停");
    assert_eq!(
        (calls(&turn), turn.reasoning.as_str()),
        (vec!["rag_summarize".to_owned(); 2], "想一想")
    );
    let requests = provider.streamed();
    assert_eq!(roles(&requests[1]), "suat");
    assert_eq!(requests[1]["messages"][2]["reasoning_content"], "想一想");
    assert!(last_message(&requests[1]).contains("剪断毛发"));
}

#[test]
fn bad_calls_go_back_as_errors_and_count_toward_the_limit() {
    let provider = Server::scripted([
        Response::calls("made_up", "{}"),
        Response::calls("get_weather", "{broken"),
        Response::calls("fetch_external_data", r#"{"user_id": "1002", "month": "2026-01"}"#),
        Response::calls("get_user_id", ""),
    ]);
    let turn = Seat::support(Some(&provider)).ask("你好");
    assert_eq!(
        calls(&turn),
        [
            "!made_up",
            "!get_weather",
            "!fetch_external_data",
            "get_user_id",
            "!get_user_id",
            "!get_user_id"
        ]
    );
    assert_eq!(turn.reply, t!("turn.gave_up", limit = 5));
    let requests = provider.streamed();
    assert_eq!(
        requests.iter().map(|request| tools_offered(request).len()).collect::<Vec<_>>(),
        [7, 7, 7, 7, 7, 0]
    );
    assert!(last_message(&requests[3]).contains(&t!("tool.other_user", user = "1001")));
}

#[test]
fn a_models_report_switches_prompt_and_tools_and_is_laid_out_by_code() {
    let provider = Server::scripted([
        Response::calls("fill_context_for_report", "{}"),
        Response::calls("get_weather", r#"{"city": "杭州"}"#),
        Response::calls("fetch_external_data", r#"{"user_id": "user_1001", "month": "2026-01"}"#),
        Response::says("请更换滤网。"),
    ]);
    let turn = Seat::support(Some(&provider)).ask("你好");
    assert_eq!(turn.mode, Mode::Report);
    assert_eq!(
        calls(&turn)[..3],
        ["fill_context_for_report", "!get_weather", "fetch_external_data"]
    );
    let requests = provider.streamed();
    let system = |at: usize| requests[at]["messages"][0]["content"].as_str().unwrap();
    assert!(system(0).contains("智扫通产品专家") && system(1).contains("专业报告撰写师"));
    assert_eq!(
        tools_offered(&requests[1]),
        ["rag_summarize", "get_user_id", "get_current_month", "fetch_external_data"]
    );
    let report = turn.document.unwrap().markdown;
    assert!(
        report.contains("| 覆盖率 | 90% |") && report.contains("## 保养建议\n\n请更换滤网。"),
        "{report}"
    );
}

#[test]
fn a_month_fetched_for_comparison_does_not_take_over_the_report() {
    let fetch = |month| {
        Response::calls(
            "fetch_external_data",
            &format!(r#"{{"user_id": "1001", "month": "{month}"}}"#),
        )
    };
    let provider = Server::scripted([
        Response::calls("fill_context_for_report", "{}"),
        fetch("2026-03"),
        fetch("2026-02"),
        Response::says("请更换滤网。"),
    ]);
    let turn = Seat::support(Some(&provider)).ask("生成2026年3月的报告，和2月比一下");
    assert_eq!(turn.document.unwrap().file_name, "智扫通使用报告-1001-2026-03.md");
}

#[test]
fn a_report_takes_one_request_and_advice_with_an_invented_number_gives_way_to_the_documents() {
    let report = |advice| {
        let provider = Server::scripted([Response::says(advice)]);
        let turn = Seat::support(Some(&provider)).ask("生成2026年1月的使用报告");
        assert_eq!(provider.received().len(), 1);
        turn.document.unwrap().markdown
    };
    let (sound, invented) = (report("覆盖率 90%，请保持。<script>"), report("每 777 天换一次。"));
    assert!(sound.contains("请保持") && !sound.contains("<script>"), "{sound}");
    assert!(!invented.contains("777") && invented.contains("## 保养建议\n\n1. "), "{invented}");
}

#[test]
fn passages_can_be_condensed_first() {
    let provider = Server::chat(
        [Response::calls("rag_summarize", r#"{"query": "滤网多久更换"}"#), Response::says("好")],
        Response::completes("四个月[1]"),
    );
    let home = Home::new();
    home.write("config/assistants/support.yaml", "summarize: true");
    Seat::open("support", Some(&provider), home).ask("你好");
    assert_eq!(last_message(&provider.streamed()[1]), "四个月[1]");
}
