use std::path::Path;

use super::*;
use crate::settings::{Environment, Flags, Settings};
use crate::testing::{End, Home, RUNTIME, Response, Server, http};
use crate::turn::Turn;

struct Streamed {
    reply: Result<Reply, Failure>,
    turn: Turn,
    retries: u32,
}

fn chat_with(server: &Server, home: &Home) -> Chat {
    let flags = Flags { base_url: Some(server.url.clone()), ..home.flags() };
    let settings = Settings::from_parts(&flags, &Environment::default()).unwrap();
    Chat::open(settings.providers.chat_model("custom", None).unwrap().unwrap(), &http(&settings))
        .unwrap()
}

fn stream(server: &Server, config: &str) -> Streamed {
    let home = Home::new();
    home.write("config/settings.yaml", config);
    let (chat, mut turn, mut retries) = (chat_with(server, &home), Turn::default(), 0);
    let mut listen = |event: Event| {
        retries += u32::from(matches!(event, Event::Retrying { .. }));
        turn.apply(&event);
    };
    let reply = RUNTIME.block_on(chat.stream(&Prompt::default(), &mut listen));
    Streamed { reply, turn, retries }
}

#[test]
fn every_sample_stream_is_assembled_alike_however_it_is_split() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/streams");
    let cases: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    for (name, expected) in cases.as_object().unwrap() {
        let bytes = std::fs::read(folder.join(format!("{name}.sse"))).unwrap();
        for typical_length in [1, 2, 7, 60, usize::MAX] {
            let parts = bytes
                .split_inclusive(|_| random.usize(..typical_length) == 0)
                .map(Vec::from)
                .collect();
            let response = Response {
                status: expected["http_status"].as_u64().unwrap() as u16,
                ..Response::events(parts)
            };
            let Streamed { reply, turn, .. } =
                stream(&Server::scripted([response]), "network: {retries: 0}");
            let outcome = match &reply {
                Ok(reply) if reply.ending == Ending::Complete => "ok",
                Ok(_) => "truncated",
                Err(_) => "error",
            };
            let calls = reply.iter().flat_map(|reply| &reply.calls);
            let calls: Value = calls
                .map(|call| json!({"name": call.name, "arguments": call.parsed_arguments()}))
                .collect();
            let wanted =
                ["outcome", "text", "reasoning", "tool_calls"].map(|field| &expected[field]);
            assert_eq!(
                json!([outcome, turn.reply, turn.reasoning, calls]),
                json!(wanted),
                "{name}"
            );
        }
    }
}

#[test]
fn a_passing_failure_is_retried_visibly_and_a_bounded_number_of_times() {
    let recovers = stream(
        &Server::scripted([
            Response::fails(429, ""),
            Response::fails(503, ""),
            Response::says("好"),
        ]),
        "",
    );
    assert_eq!((recovers.turn.reply.as_str(), recovers.retries), ("好", 2));

    let down = Server::scripted([Response::fails(503, "")]);
    assert_eq!(stream(&down, "").reply.unwrap_err().fault, Fault::Overloaded);
    assert_eq!(down.received().len(), 4);
}

#[test]
fn a_lasting_failure_is_not_retried() {
    let server = Server::scripted([Response::fails(401, "wrong key")]);
    assert_eq!(stream(&server, "").reply.unwrap_err().fault, Fault::BadKey);
    assert_eq!(server.received().len(), 1);
}

#[test]
fn text_already_shown_is_kept_and_never_repeated() {
    let broken = stream(
        &Server::scripted([Response::begins("先断电", End::Broken), Response::says("先断电。")]),
        "",
    );
    assert_eq!(
        (broken.turn.reply.as_str(), broken.reply.unwrap().ending),
        ("先断电", Ending::Dropped)
    );
}

#[test]
fn a_server_that_falls_silent_is_given_up_on() {
    let stalled = stream(
        &Server::scripted([Response::begins("先", End::Hanging)]),
        "network: {stall_timeout_seconds: 1}",
    );
    assert_eq!(stalled.reply.unwrap_err().fault, Fault::Stalled);
}

#[test]
fn an_empty_reply_is_a_failure() {
    assert_eq!(
        stream(&Server::scripted([Response::says("")]), "").reply.unwrap_err().fault,
        Fault::EmptyReply
    );
}

#[test]
fn a_presets_field_can_be_unset_and_asides_have_fields_of_their_own() {
    let server = Server::scripted([Response::says("好")]);
    let home = Home::new();
    home.write(
        "config/providers.yaml",
        "custom: {extra_body: {temperature: null, seed: 7}, aside_body: {reasoning_effort: none}}",
    );
    let chat = chat_with(&server, &home);
    RUNTIME.block_on(chat.stream(&Prompt::default(), &mut |_| {})).unwrap();
    RUNTIME.block_on(chat.complete(Vec::new())).unwrap();
    let has = |name| {
        server.received().iter().map(|request| request.body.get(name).is_some()).collect::<Vec<_>>()
    };
    assert_eq!(
        ["temperature", "seed", "reasoning_effort"].map(has),
        [[false, false], [true, true], [false, true]]
    );
}
