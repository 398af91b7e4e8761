use super::*;
use crate::testing::{End, Response};

#[test]
fn when_the_provider_is_down_the_built_in_engine_answers_and_says_so() {
    let provider = Server::scripted([Response::fails(402, "")]);
    let mut desk = Seat::support(Some(&provider));
    let turn = desk.ask("滤网多久更换");
    assert_eq!((turn.outcome, turn.engine.clone()), (Outcome::Error, Engine::Builtin));
    assert!(turn.error.unwrap().starts_with(&t!("fault.no_balance", provider = "custom")));
    assert!(turn.reply.starts_with(&t!("turn.stand_in")) && turn.reply.contains("120 天"));
    assert!(desk.perform(report_task(None), usize::MAX).document.is_some());
}

#[test]
fn a_tool_call_written_as_text_is_no_answer() {
    let call = "<tool_call>\n{\"name\": \"rag_summarize\"}\n</tool_call>";
    let ask = |reply: &str| {
        Seat::support(Some(&Server::scripted([Response::says(reply)]))).ask("滤网多久更换")
    };
    for reply in [call.to_owned(), format!("<think>查一下</think>\n{call}")] {
        let turn = ask(&reply);
        assert_eq!(turn.error, Some(t!("fault.written_call", provider = "custom")));
        assert!(!turn.reply.contains("tool_call") && turn.reply.contains("120 天"));
    }
    let about_calls = format!("调用写作：\n{call}");
    let turn = ask(&about_calls);
    assert!(turn.reply.starts_with(&about_calls) && turn.error.is_none());
}

#[test]
fn a_cut_off_reply_is_marked() {
    let turn =
        Seat::support(Some(&Server::scripted([Response::begins("先", End::Properly)]))).ask("你好");
    assert_eq!((turn.reply.as_str(), turn.outcome), ("先", Outcome::Truncated));
}

#[test]
fn an_overflow_compacts_the_history_and_tries_once_more() {
    let provider = Server::scripted([
        Response::says("好"),
        Response::fails(400, "maximum context length"),
        Response::says("行"),
    ]);
    let mut desk = Seat::support(Some(&provider));
    desk.ask("我的型号是 X3");
    assert_eq!(desk.ask("你好").reply, "行");
    let requests = provider.streamed();
    assert_eq!(requests.iter().map(roles).collect::<Vec<_>>(), ["su", "suau", "su"]);
    assert!(requests[2].to_string().contains("我的型号是 X3"));
}

#[test]
fn a_moderated_turn_is_never_sent_again() {
    let provider =
        Server::scripted([Response::fails(400, "Content Exists Risk"), Response::says("好")]);
    let mut desk = Seat::support(Some(&provider));
    desk.ask("滤网多久更换，还有敏感的话");
    assert!(desk.perform(Task::handoff(), usize::MAX).reply.contains("敏感"));
    for _ in 0..8 {
        assert_eq!(desk.ask("你好").outcome, Outcome::Ok);
    }
    assert!(
        provider.received()[1..].iter().all(|request| !request.body.to_string().contains("敏感"))
    );
}

#[test]
fn any_cancel_point_leaves_a_valid_history() {
    let provider = Server::start(|request| {
        match (request.body["stream"] == true, last_message(&request.body)) {
            (false, _) => Response::completes("摘要"),
            (_, "谢谢") => Response::says("好"),
            (_, "1001") => Response::calls("get_weather", r#"{"city": "杭州"}"#),
            (_, "你好") => Response::calls("get_user_id", "{}"),
            _ => Response::begins("有雨", End::Hanging),
        }
    });
    let mut desk = Seat::support(Some(&provider));
    // Routed, two calls of three events each, and the first words.
    for cancel_at in 0..8 {
        assert_eq!(desk.perform(Task::message("你好"), cancel_at).outcome, Outcome::Cancelled);
        assert_eq!(desk.ask("谢谢").reply, "好");
        let request = provider
            .streamed()
            .into_iter()
            .rfind(|request| last_message(request) == "谢谢")
            .unwrap();
        assert!(regex!("^s(ua)*u$").is_match(&roles(&request)), "{request}");
        assert!(
            request["messages"].as_array().unwrap().iter().all(|message| message["content"] != "")
        );
    }
}

#[test]
fn an_oversized_message_is_refused_unsent_and_unsaved() {
    let provider = Server::scripted([Response::says("好")]);
    let mut desk = Seat::support(Some(&provider));
    assert_eq!(
        desk.ask(&"长".repeat(20_001)).error,
        Some(t!("message.too_long", count = 20_001, limit = 20_000))
    );
    assert_eq!((provider.received().len(), desk.conversation.id()), (0, None));
}
