use serde::Deserialize;
use serde_json::{Value, json};

use super::*;
use crate::testing::{
    End, Home, RUNTIME, Response, Server, http, no_notices, real_models, unloaded_models,
    with_notices,
};

/// What PyTorch computes from the original weights; `scripts/reference_outputs.py` writes it.
#[derive(Deserialize)]
struct Reference {
    query: String,
    texts: Vec<String>,
    vectors: Vec<Vec<f32>>,
    logits: Vec<f32>,
}

fn reference() -> Reference {
    serde_json::from_str(include_str!("../../tests/reference_outputs.json")).unwrap()
}

#[test]
fn the_converted_embedder_agrees_with_pytorch() {
    let Reference { texts, vectors, .. } = reference();
    let ours = real_models()
        .embedder()
        .unwrap()
        .passages(&texts.iter().map(String::as_str).collect::<Vec<_>>())
        .unwrap();
    assert_eq!(ours.len(), vectors.len());
    for ((ours, theirs), text) in ours.iter().zip(&vectors).zip(&texts) {
        let cosine: f32 = ours.iter().zip(theirs).map(|(a, b)| a * b).sum();
        assert!(cosine > 0.985, "{cosine} for {text}");
    }
}

#[test]
fn the_converted_reranker_agrees_with_pytorch() {
    let Reference { query, texts, logits, .. } = reference();
    let ours = real_models().reranker().unwrap().score(&query, &texts).unwrap();
    assert_eq!(ours.len(), logits.len());
    assert!(
        ours.iter().zip(&logits).all(|(a, b)| (a - b).abs() < 0.7),
        "{ours:?} against {logits:?}"
    );
}

#[test]
fn a_texts_vector_does_not_depend_on_its_batch() {
    let models = real_models();
    let embed = |texts| models.embedder().unwrap().passages(texts).unwrap().remove(0);
    assert_eq!(embed(&["滤网"]), embed(&["滤网", "一段长得多的、会让别的文本被填充的文字"]));
}

#[test]
fn a_broken_download_carries_on_where_it_stopped() {
    let hub = Server::start(|request| match request.headers.contains("range: bytes=5-") {
        true => Response { status: 206, ..Response::events(vec![b"world".into()]) },
        false => Response { end: End::Broken, ..Response::events(vec![b"hello".into()]) },
    });
    let home = Home::new();
    let (http, url, target) =
        (http(&home.settings()), hub.url.parse().unwrap(), home.path("weights"));
    assert!(RUNTIME.block_on(download::download(&http, &url, &target, &|_, _| {})).unwrap());
    assert_eq!(std::fs::read_to_string(target).unwrap(), "helloworld");
}

#[test]
fn models_that_cannot_be_had_are_reported_before_their_weights_are_fetched() {
    let hub = Server::start(|_| Response::json(200, &json!({"model_type": "gpt2"})));
    let home = Home::new();
    home.write("config/retrieval.yaml", format!("hub: {}", hub.url));
    let mut settings = home.settings();
    settings.folders.models = home.path("models");
    let models = unloaded_models(settings);
    let ((), notices) = with_notices(|progress| models.load(progress));
    assert!(models.embedder().is_none() && models.reranker().is_none());
    assert_eq!(
        notices
            .iter()
            .filter(|notice| notice.contains(&t!("models.unsupported", kind = "gpt2")))
            .count(),
        2
    );
    assert!(hub.received().iter().all(|request| !request.path.ends_with("safetensors")));
}

#[test]
fn an_error_page_from_the_hub_is_not_kept() {
    let hub = Server::start(|_| Response::events(vec![b"<html>".into()]));
    let home = Home::new();
    home.write("config/retrieval.yaml", format!("hub: {}", hub.url));
    let requests_after_loading = || {
        let mut settings = home.settings();
        settings.folders.models = home.path("models");
        with_notices(|progress| unloaded_models(settings).load_embedder(progress));
        hub.received().len()
    };
    assert_eq!(2 * requests_after_loading(), requests_after_loading());
}

#[test]
fn hosted_models_stay_within_their_limits_and_keep_the_order_of_the_texts() {
    let server = Server::start(|request| {
        let texts =
            request.body["input"].as_array().or(request.body["documents"].as_array()).unwrap();
        let lengths =
            texts.iter().map(|text| text.as_str().unwrap().len() as f32).enumerate().rev();
        Response::json(
            200,
            &match request.path.as_str() {
                "/v1/embeddings" => {
                    json!({"data": lengths.map(|(index, n)| json!({"index": index, "embedding": [3.0, 4.0 * (n - 1.0)]})).collect::<Value>()})
                }
                _ => {
                    json!({"results": lengths.map(|(index, n)| json!({"index": index, "relevance_score": n / 2.0})).collect::<Value>()})
                }
            },
        )
    });
    let home = Home::new();
    let limits = "{model: m, batch: 2, max_chars: 2}";
    home.write(
        "config/providers.yaml",
        format!(
            "mine: {{base_url: '{}/v1', embedding: {limits}, reranking: {limits}}}",
            server.url
        ),
    );
    home.write(
        "config/retrieval.yaml",
        "{embedding: {provider: mine}, reranking: {provider: mine}}",
    );
    let models = unloaded_models(home.settings());
    models.load(&no_notices);

    let texts = ["a", "bbbb", "c"];
    assert_eq!(
        models.embedder().unwrap().passages(&texts).unwrap(),
        [[1.0, 0.0], [0.6, 0.8], [1.0, 0.0]]
    );
    assert_eq!(
        models.reranker().unwrap().score("q", &texts.map(String::from)).unwrap(),
        [0.0, 12.0, 0.0]
    );
    assert_eq!(server.received()[0].body["input"], json!(["a", "bb"]));
}

#[test]
fn a_default_model_is_fetched_at_its_revision_and_refused_if_its_checksum_differs() {
    let config = json!({"model_type": "bert", "hidden_size": 4, "num_attention_heads": 1, "num_hidden_layers": 1, "intermediate_size": 4, "hidden_act": "gelu", "layer_norm_eps": 1e-12, "max_position_embeddings": 8, "vocab_size": 8});
    let hub = Server::start(move |_| Response::json(200, &config));
    let home = Home::new();
    home.write("config/retrieval.yaml", format!("hub: {}", hub.url));
    let mut settings = home.settings();
    settings.folders.models = home.path("models");
    let ((), notices) = with_notices(|progress| unloaded_models(settings).load_embedder(progress));
    let refusal =
        t!("models.wrong_checksum", name = pinned::EMBEDDER.name, file = "model.safetensors");
    assert!(notices[0].contains(&refusal), "{notices:?}");
    assert!(hub.received().iter().all(|request| request.path.contains(pinned::EMBEDDER.revision)));
}

#[test]
fn a_hub_that_is_busy_is_asked_again_and_a_name_that_it_refuses_is_missing() {
    let count = std::sync::atomic::AtomicUsize::new(0);
    let hub = Server::start(move |_| {
        Response::fails(
            [429, 502, 401][count.fetch_add(1, std::sync::atomic::Ordering::SeqCst)],
            "",
        )
    });
    let home = Home::new();
    let (http, url) = (http(&home.settings()), hub.url.parse().unwrap());
    let found = RUNTIME.block_on(download::download(&http, &url, &home.path("a"), &|_, _| {}));
    assert_eq!((found.unwrap(), hub.received().len()), (false, 3));
}

#[test]
fn a_hub_that_asks_for_an_hour_is_not_asked_again_sooner() {
    let hub = Server::start(|_| Response {
        headers: vec!["retry-after: 3600".into()],
        ..Response::fails(429, "")
    });
    let home = Home::new();
    let (http, url) = (http(&home.settings()), hub.url.parse().unwrap());
    let found = RUNTIME.block_on(download::download(&http, &url, &home.path("a"), &|_, _| {}));
    assert!(found.unwrap_err().to_string().contains("429"));
    assert_eq!(hub.received().len(), 1);
}

#[test]
fn dashscopes_native_route_gets_its_own_shape() {
    let results = json!([{"index": 0, "relevance_score": 0.5}]);
    let server =
        Server::start(move |_| Response::json(200, &json!({"output": {"results": results}})));
    let home = Home::new();
    let reranking = "{model: m, path: /api/v1/services/rerank/text-rerank/text-rerank}";
    home.write(
        "config/providers.yaml",
        format!("mine: {{base_url: '{}', reranking: {reranking}}}", server.url),
    );
    home.write(
        "config/retrieval.yaml",
        "{embedding: {provider: none}, reranking: {provider: mine}}",
    );
    let models = unloaded_models(home.settings());
    models.load(&no_notices);
    assert_eq!(models.reranker().unwrap().score("q", &["a".into()]).unwrap(), [0.0]);
    assert_eq!(server.received()[0].body["input"], json!({"query": "q", "documents": ["a"]}));
}
