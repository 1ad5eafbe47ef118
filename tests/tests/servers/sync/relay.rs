//! A loopback relay in front of a gate, which breaks what passes through it on request.

use std::io;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, Method, Uri, header};
use axum::response::{IntoResponse, Response};
use countersign_client::transport;
use futures_util::{StreamExt, stream};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::watch;

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    None,
    /// Every connection breaks, open or new.
    Cut,
    /// Requests reach the gate, and no answer but its proof carries anything more.
    Silence,
    /// A decision reaches the gate, and its answer is lost.
    LoseAnswer,
    /// A decision's connection breaks, and its mark stays with the relay.
    DelayMark,
    /// In an action's detail, the first text becomes the second.
    Replace(String, String),
}

#[derive(Clone)]
pub struct Relay {
    pub url: String,
    gate: String,
    client: reqwest::Client,
    fault: watch::Sender<Fault>,
    marks: Arc<Mutex<Vec<String>>>,
}

impl Relay {
    pub async fn start(gate: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = transport::builder(&gate.parse().unwrap()).pool_max_idle_per_host(0);
        let relay = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            gate: gate.to_owned(),
            client: client.build().unwrap(),
            fault: watch::Sender::new(Fault::None),
            marks: Arc::default(),
        };
        let router = Router::new().fallback(pass_on).with_state(relay.clone());
        tokio::spawn(async { axum::serve(listener, router).await });
        relay
    }

    pub fn set(&self, fault: Fault) {
        self.fault.send_replace(fault);
    }

    /// Every mark that has reached the relay.
    pub fn marks(&self) -> Vec<String> {
        self.marks.lock().unwrap().clone()
    }
}

fn broken() -> Response {
    Body::from_stream(stream::iter([Err::<Bytes, _>(io::Error::other("cut"))])).into_response()
}

async fn pass_on(
    State(relay): State<Relay>,
    method: Method,
    uri: Uri,
    mut headers: HeaderMap,
    body: Bytes,
) -> Response {
    let mut faults = relay.fault.subscribe();
    let (fault, is_decision) = (faults.borrow().clone(), uri.path().ends_with("/decision"));
    if is_decision {
        let body: Value = serde_json::from_slice(&body).unwrap();
        relay.marks.lock().unwrap().push(body["mark"].as_str().unwrap().to_owned());
    }
    if fault == Fault::Cut || is_decision && fault == Fault::DelayMark {
        return broken();
    }
    headers.remove(header::HOST);
    let request = relay.client.request(method, format!("{}{uri}", relay.gate));
    let Ok(answer) = request.headers(headers).body(body).send().await else { return broken() };
    let status = answer.status();
    match fault {
        Fault::LoseAnswer if is_decision => return broken(),
        Fault::Replace(from, to) if uri.query() == Some("preview=false") => {
            return (status, answer.text().await.unwrap().replace(&from, &to)).into_response();
        }
        Fault::Silence if uri.path().ends_with("/proof") => {
            return (status, answer.bytes().await.unwrap()).into_response();
        }
        _ => {}
    }
    let mut failure = Box::pin(async move {
        let fault = faults.wait_for(|it| matches!(it, Fault::Cut | Fault::Silence)).await;
        fault.is_ok_and(|fault| *fault == Fault::Silence)
    });
    let mut chunks = answer.bytes_stream();
    let mut is_silent = false;
    let chunks = stream::poll_fn(move |context| {
        use std::task::Poll::{Pending, Ready};

        if !is_silent {
            match failure.as_mut().poll(context) {
                Pending => return chunks.poll_next_unpin(context).map_err(io::Error::other),
                Ready(false) => return Ready(Some(Err(io::Error::other("cut")))),
                Ready(true) => is_silent = true,
            }
        }
        Pending
    });
    (status, Body::from_stream(chunks)).into_response()
}
