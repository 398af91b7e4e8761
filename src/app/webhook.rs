//! A hand-off note in the shape that its receiver takes.

use anyhow::{Result, anyhow, ensure};
use jiff::Timestamp;
use reqwest::Url;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::net::http::{self, Http};
use crate::text;
use crate::turn::Escalation;
use crate::user::UserId;

/// WeCom's limit on a text, which is the lowest of the three.
const MAX_TEXT_BYTES: usize = 2048;

/// As plain JSON gives it, and as it is stored until then.
#[derive(Debug, Deserialize, Serialize)]
pub struct Note {
    pub desk: String,
    pub user_id: UserId,
    pub reason: Escalation,
    pub at: Timestamp,
    /// All of the note, as plain text.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Receiver {
    WeCom,
    DingTalk,
    Feishu,
    Other,
}

pub struct Webhook {
    url: Url,
    receiver: Receiver,
}

impl Webhook {
    /// A robot is known by its path, which stays the same behind a gateway.
    pub fn at(url: Url) -> Self {
        let receiver = match url.path() {
            path if path.ends_with("/cgi-bin/webhook/send") => Receiver::WeCom,
            path if path.ends_with("/robot/send") => Receiver::DingTalk,
            path if path.contains("/open-apis/bot/v2/hook/") => Receiver::Feishu,
            _ => Receiver::Other,
        };
        Self { url, receiver }
    }

    pub fn is_robot(&self) -> bool {
        self.receiver != Receiver::Other
    }

    /// No error quotes the address.
    pub async fn post(&self, http: &Http, note: &Note) -> Result<()> {
        let failed = |error| anyhow!(http::cause(error));
        let request = http.client_for(&self.url)?.post(self.url.clone()).json(&self.body(note));
        let response = request.send().await.map_err(failed)?;
        ensure!(response.status().is_success(), "HTTP {}", response.status());
        if self.is_robot() {
            // A robot refuses with status 200 and a code.
            let reply: Value = response.json().await.unwrap_or_default();
            let code = reply["errcode"].as_i64().or(reply["code"].as_i64()).unwrap_or(0);
            ensure!(code == 0, t!("webhook.refused", code = code));
        }
        Ok(())
    }

    fn body(&self, note: &Note) -> Value {
        let text = &note.text[..note.text.floor_char_boundary(MAX_TEXT_BYTES)];
        match self.receiver {
            Receiver::WeCom | Receiver::DingTalk => {
                json!({"msgtype": "text", "text": {"content": text}})
            }
            Receiver::Feishu => json!({"msg_type": "text", "content": {"text": text}}),
            Receiver::Other => json!(note),
        }
    }
}

/// Text that mentions no one and has no markup in any group chat. A mailbox keeps its `@`.
pub fn inert(text: &str) -> String {
    let marks = regex!(r"[A-Za-z0-9]@[A-Za-z0-9-]+\.[A-Za-z]|[@<>\[\]*`~&]");
    let widen = |found: &regex::Captures| match found[0].as_bytes() {
        // Each ASCII mark has a full-width twin at this distance.
        [mark] => char::from_u32(u32::from(*mark) + 0xFEE0).unwrap_or(' ').to_string(),
        _ => found[0].to_owned(),
    };
    marks.replace_all(&text::printable(text), widen).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mentions_and_markup_lose_their_marks_and_a_mailbox_does_not() {
        assert_eq!(
            inert("@所有人 <@all><at user_id=\"all\"> [看](x) **急** li@example.org"),
            "＠所有人 ＜＠all＞＜at user_id=\"all\"＞ ［看］(x) ＊＊急＊＊ li@example.org"
        );
    }

    #[test]
    fn each_robot_gets_its_own_shape_within_the_limit() {
        let (user_id, reason) = ("7".parse().unwrap(), Escalation::Requested);
        let note = Note {
            desk: "馆".into(),
            user_id,
            reason,
            at: Timestamp::UNIX_EPOCH,
            text: "字".repeat(900),
        };
        let body = |path: &str| {
            Webhook::at(format!("http://127.0.0.1{path}").parse().unwrap()).body(&note)
        };
        let cut = "字".repeat(682);
        for path in ["/cgi-bin/webhook/send?key=k", "/robot/send?access_token=k"] {
            assert_eq!(body(path), json!({"msgtype": "text", "text": {"content": cut}}));
        }
        assert_eq!(
            body("/open-apis/bot/v2/hook/k"),
            json!({"msg_type": "text", "content": {"text": cut}})
        );
        assert_eq!(body("/hook")["reason"], "requested");
    }
}
