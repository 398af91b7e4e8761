//! The OpenAPI document, made from the routes' own types.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::chat::Question;
use super::completions::{Completion, CompletionRequest, Models};
use super::health::Health;
use super::refusal::Refusal;
use super::visitors::{Conversation, Posted, Shown};
use crate::app::Inspection;
use crate::turn::Reply;

pub fn document(has_token: bool) -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut types = settings.into_generator();
    let content = |schema: &Schema| json!({"application/json": {"schema": schema}});
    let refusal = content(&types.subschema_for::<Refusal>());
    let operation = |summary: &str, reply: Schema, body: Option<(Schema, Value)>| {
        let mut operation = json!({"summary": summary, "responses": {"200": {"description": "Done", "content": content(&reply)}}});
        let of_any = [
            ("400", "The request is wrong"),
            ("401", "The token is missing or wrong"),
            ("403", "A foreign Host or Origin"),
            ("404", "No such route"),
            ("500", "The desk failed"),
        ];
        let of_bodies = [
            ("413", "The body is too large"),
            ("415", "The body is not JSON"),
            ("429", "Too many turns are waiting"),
        ];
        for (status, description) in
            of_any.into_iter().chain(of_bodies.into_iter().filter(|_| body.is_some()))
        {
            operation["responses"][status] =
                json!({"description": description, "content": refusal});
        }
        if let Some((schema, example)) = body {
            operation["requestBody"] = json!({"required": true, "content": {"application/json": {"schema": schema, "example": example}}});
        }
        operation
    };
    let question =
        (types.subschema_for::<Question>(), json!({"user_id": "1001", "message": "你好"}));
    let chat =
        operation("Answer one message of a user", types.subschema_for::<Reply>(), Some(question));
    let mut debug =
        operation("What is stored about a user", types.subschema_for::<Inspection>(), None);
    debug["parameters"] = json!([{"name": "user_id", "in": "path", "required": true, "schema": {"type": "string", "minLength": 1, "maxLength": 64}, "example": "1001"}]);
    let messages = (
        types.subschema_for::<CompletionRequest>(),
        json!({"messages": [{"role": "user", "content": "你好"}]}),
    );
    let mut complete = operation(
        "Answer in the shape of OpenAI's chat route",
        types.subschema_for::<Completion>(),
        Some(messages),
    );
    complete["responses"]["200"]["content"]["text/event-stream"] = json!({});
    let models =
        operation("The one model, which is this desk", types.subschema_for::<Models>(), None);
    let posted = (types.subschema_for::<Posted>(), json!({"message": "你好"}));
    let post = operation(
        "Answer or rate for the visitor with the cookie from /",
        types.subschema_for::<Shown>(),
        Some(posted),
    );
    let list =
        operation("That visitor's conversation", types.subschema_for::<Conversation>(), None);
    let mut health = operation("Whether the server is up", types.subschema_for::<Health>(), None);
    health["security"] = json!([]);
    json!({
        "openapi": "3.1.0",
        "info": {"title": "zhisao", "version": env!("CARGO_PKG_VERSION")},
        "security": Vec::from_iter(has_token.then(|| json!({"token": []}))),
        "paths": {
            "/chat": {"post": chat},
            "/debug/{user_id}": {"get": debug},
            "/v1/chat/completions": {"post": complete},
            "/v1/models": {"get": models},
            "/visitor/messages": {"get": list, "post": post},
            "/health": {"get": health},
        },
        "components": {"schemas": types.definitions(), "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    })
}
