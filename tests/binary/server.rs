//! A loopback HTTP server that plays a provider, a model hub or the weather service.
#![allow(dead_code, reason = "the unit tests and the tests of the binary each use a part")]

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

pub struct Server {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

#[derive(Clone, Debug)]
pub struct Received {
    /// With its query string.
    pub path: String,
    /// In lower case, one to a line.
    pub headers: String,
    pub body: Value,
}

#[derive(Clone)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<String>,
    /// Each is sent as a chunk of its own.
    pub parts: Vec<Vec<u8>>,
    pub end: End,
}

#[derive(Clone, Copy)]
pub enum End {
    Properly,
    /// Stays silent until the client gives up.
    Hanging,
    Broken,
}

impl Server {
    pub fn start(answer: impl Fn(&Received) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            received: Arc::default(),
        };
        let (answer, received) = (Arc::new(answer), server.received.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (answer, received) = (answer.clone(), received.clone());
                thread::spawn(move || {
                    let request = read(&stream)?;
                    received.lock().unwrap().push(request.clone());
                    write(stream, &answer(&request))
                });
            }
        });
        server
    }

    /// Answers streamed requests in order, repeating the last reply, and all others with `aside`.
    pub fn chat(replies: impl Into<Vec<Response>>, aside: Response) -> Self {
        let (replies, count) = (replies.into(), AtomicUsize::new(0));
        Self::start(move |request| match request.body["stream"].as_bool() {
            Some(true) => {
                replies[count.fetch_add(1, Ordering::SeqCst).min(replies.len() - 1)].clone()
            }
            _ => aside.clone(),
        })
    }

    pub fn scripted(replies: impl Into<Vec<Response>>) -> Self {
        Self::chat(replies, Response::completes("模型写的摘要"))
    }

    /// A rainy day in 杭州, which a village shares its short name with.
    pub fn weather() -> Self {
        Self::start(|request| {
            let place = |name, code, latitude, province| json!({"results": [{"name": name, "feature_code": code, "latitude": latitude, "longitude": 120.0, "admin1": province}]});
            let daily = json!({"weather_code": [61], "temperature_2m_min": [8.0], "temperature_2m_max": [12.5], "precipitation_sum": [6.0]});
            Response::json(
                200,
                &match request.path.starts_with("/v1/search") {
                    true if request.path.contains("%E5%B8%82") => {
                        place("杭州市", "PPLA", 30.25, "浙江")
                    }
                    true => place("杭州", "PPL", 29.0, "四川"),
                    false => json!({"daily": daily}),
                },
            )
        })
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }

    /// The bodies of the streamed chat requests.
    pub fn streamed(&self) -> Vec<Value> {
        self.received()
            .into_iter()
            .map(|request| request.body)
            .filter(|body| body["stream"] == true)
            .collect()
    }
}

impl Response {
    pub fn events(parts: Vec<Vec<u8>>) -> Self {
        Self {
            status: 200,
            headers: vec!["content-type: text/event-stream".into()],
            parts,
            end: End::Properly,
        }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self {
            status,
            headers: vec!["content-type: application/json".into()],
            ..Self::events(vec![body.to_string().into()])
        }
    }

    /// Asks for an immediate retry, so that no test waits.
    pub fn fails(status: u16, message: &str) -> Self {
        let mut response = Self::json(status, &json!({"error": {"message": message}}));
        response.headers.push("retry-after: 0".into());
        response
    }

    pub fn completes(text: &str) -> Self {
        Self::json(200, &json!({"choices": [{"message": {"content": text}}]}))
    }

    pub fn says(text: &str) -> Self {
        let words = text.chars().map(|c| event(json!({"content": c}), None));
        Self::events(
            words.chain([event(json!({}), Some("stop")), b"data: [DONE]\n\n".into()]).collect(),
        )
    }

    pub fn begins(text: &str, end: End) -> Self {
        Self { end, ..Self::events(vec![event(json!({"content": text}), None)]) }
    }

    /// `arguments` is text, so that it can be wrong.
    pub fn calls(name: &str, arguments: &str) -> Self {
        let call = json!({"index": 0, "function": {"name": name, "arguments": arguments}});
        Self::events(vec![
            event(json!({"reasoning_content": "想一想"}), None),
            event(json!({"tool_calls": [call]}), Some("tool_calls")),
        ])
    }
}

fn event(delta: Value, finish_reason: Option<&str>) -> Vec<u8> {
    format!("data: {}\n\n", json!({"choices": [{"delta": delta, "finish_reason": finish_reason}]}))
        .into()
}

fn read(stream: &TcpStream) -> io::Result<Received> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head
        .first()
        .and_then(|line| line.split(' ').nth(1))
        .ok_or(io::ErrorKind::UnexpectedEof)?
        .to_owned();
    let headers = head[1..].join("\n").to_lowercase();
    let length =
        headers.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok(Received { path, headers, body: serde_json::from_slice(&body).unwrap_or_default() })
}

fn write(mut stream: TcpStream, response: &Response) -> io::Result<()> {
    let headers: String = response.headers.iter().map(|header| format!("{header}\r\n")).collect();
    let mut bytes = format!(
        "HTTP/1.1 {} -\r\n{headers}connection: close\r\ntransfer-encoding: chunked\r\n\r\n",
        response.status
    )
    .into_bytes();
    for part in response.parts.iter().filter(|part| !part.is_empty()) {
        bytes.extend([format!("{:x}\r\n", part.len()).as_bytes(), part, b"\r\n"].concat());
    }
    stream.write_all(&bytes)?;
    match response.end {
        End::Properly => stream.write_all(b"0\r\n\r\n"),
        End::Hanging => stream.read_to_end(&mut Vec::new()).map(drop),
        End::Broken => Ok(()),
    }
}
