//! What `countersign_backends::router` refuses before a backend hears of it.

use std::fs;
use std::sync::Arc;

use countersign_backends::csv::{CsvList, Layout};
use countersign_backends::{Trust, router};
use countersign_client::{system, transport};
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::csv::{EXAMPLE, listing, reprice};

const TOKEN: &str = "token-of-the-list";

/// Serves the list, and gives a request for its `/apply`.
async fn served(list: &CsvList, trust: Trust) -> impl Fn(&str, &Value) -> RequestBuilder + use<> {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/apply", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router(Arc::new(list.clone()), trust)).into_future());
    let http = transport::client(&url.parse().unwrap()).unwrap();
    move |key, body| http.post(&url).header("Idempotency-Key", key).json(body)
}

#[tokio::test]
async fn only_a_trusted_caller_with_a_mark_for_these_bytes_applies() {
    let (serve, path) = listing(EXAMPLE).await;
    let (action, other) =
        (reprice(&serve, "00101", "45").await, reprice(&serve, "00102", "13").await);
    let canonical = serve.operator.detail(&action.id).await.unwrap().canonical;
    let [good, mismatched] =
        [&action, &other].map(|it| json!({"canonical": canonical, "mark": serve.approval(it)}));

    let list = CsvList { path: path.clone(), layout: Layout::default() };
    let by_bearer = served(&list, Trust::default().bearer(TOKEN)).await;
    let by_key = served(&list, Trust::default().signers([serve.signer.key.public()])).await;
    let by_other_key = served(&list, Trust::default().signers([system::new_key().public()])).await;
    let closed = served(&list, Trust::default()).await;
    let id = &*action.id;
    let with_token = || by_bearer(id, &good).bearer_auth(TOKEN);
    for (request, status, words) in [
        (by_bearer(id, &good), 401, "needs the bearer"),
        (by_bearer(id, &good).bearer_auth("another"), 401, "needs the bearer"),
        (by_bearer(id, &mismatched).bearer_auth(TOKEN), 403, "does not approve these"),
        (by_bearer("", &good).bearer_auth(TOKEN), 400, "Idempotency-Key is missing"),
        (with_token().header("Origin", "https://a.test"), 403, "web pages"),
        (with_token().header("Host", "a.test"), 403, "Host must be"),
        (by_key(&other.id, &good), 403, "another action"),
        (by_other_key(id, &good), 403, "not signed by a key"),
        (closed(id, &good), 403, "applies nothing"),
    ] {
        let answer = request.send().await.unwrap();
        let (found, body) = (answer.status(), answer.text().await.unwrap());
        assert!(found == status && body.contains(words), "{words}: {found} {body}");
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), EXAMPLE);

    for request in [with_token(), by_key(id, &good)] {
        let answer: Value = request.send().await.unwrap().json().await.unwrap();
        assert_eq!(answer["state"], "applied");
        assert_eq!(fs::read_to_string(&path).unwrap(), EXAMPLE.replace("49.90", "45.00"));
    }
}
