//! A backend whose every answer a test can replace. Each write takes `{items: [{id, field, value}]}`.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::ports::free_address;

const WRITES: [&str; 6] =
    ["price_update", "listing_update", "inventory_action", "promotion", "campaign", "checkout"];

pub struct StandIn {
    pub url: String,
    books: Arc<Mutex<Books>>,
    server: JoinHandle<()>,
}

#[derive(Default)]
pub struct Books {
    /// By id and field. Any other field holds `"100.00"`.
    pub values: BTreeMap<(String, String), Value>,
    /// Added to the facts of each description.
    pub facts: serde_json::Map<String, Value>,
    /// By route, such as `/apply`.
    pub faults: HashMap<&'static str, Fault>,
    /// For a call with no `Authorization`, on any route.
    pub without_token: Option<Fault>,
    pub calls: Vec<Seen>,
}

pub struct Seen {
    pub route: String,
    pub headers: HeaderMap,
    pub body: Value,
}

#[derive(Clone)]
pub enum Fault {
    Answer(u16, String),
    /// It answers only once it is healed.
    Wait,
    /// It does the work, and the connection breaks in its answer.
    Drop,
}

impl StandIn {
    pub async fn start() -> Self {
        // A port that nothing else takes once the server has stopped.
        let listener = TcpListener::bind(free_address()).await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let books = Arc::<Mutex<Books>>::default();
        let router = Router::new().fallback(answer).with_state(books.clone());
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { url, books, server }
    }

    pub fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap()
    }

    pub fn value(&self, id: &str, field: &str) -> Value {
        self.books().value(id, field)
    }

    pub fn set(&self, id: &str, field: &str, value: impl Into<Value>) {
        self.books().values.insert((id.into(), field.into()), value.into());
    }

    pub fn fail(&self, route: &'static str, fault: Fault) {
        self.books().faults.insert(route, fault);
    }

    pub fn heal(&self) {
        self.books().faults.clear();
    }

    pub fn count(&self, route: &str) -> usize {
        self.books().calls.iter().filter(|call| call.route == route).count()
    }

    /// It takes no new connection, and goes on serving those that are open.
    pub async fn stop_listening(&mut self) {
        self.server.abort();
        (&mut self.server).await.unwrap_err();
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn answer(
    State(books): State<Arc<Mutex<Books>>>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let (route, body) = (uri.path(), serde_json::from_slice(&body).unwrap_or_default());
    let fault = {
        let mut books = books.lock().unwrap();
        let is_stranger = !headers.contains_key(header::AUTHORIZATION);
        books.calls.push(Seen { route: route.into(), headers, body: Value::clone(&body) });
        books.without_token.as_ref().filter(|_| is_stranger).or(books.faults.get(route)).cloned()
    };
    let work = || books.lock().unwrap().serve(route, &body).map(axum::Json).into_response();
    match fault {
        None => work(),
        Some(Fault::Answer(status, text)) => {
            let status = StatusCode::from_u16(status).unwrap();
            (status, [(header::LOCATION, "/elsewhere")], text).into_response()
        }
        Some(Fault::Wait) => {
            while !books.lock().unwrap().faults.is_empty() {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
            work()
        }
        Some(Fault::Drop) => {
            assert!(work().status().is_success());
            let broken = futures_util::stream::iter([Err::<Bytes, _>("dropped")]);
            Body::from_stream(broken).into_response()
        }
    }
}

type Refusal = (StatusCode, axum::Json<Value>);

fn refusal(status: StatusCode, message: &str) -> Refusal {
    (status, axum::Json(json!({"code": "refused", "message": message})))
}

fn operations() -> Value {
    let schema = |name: &str, of: Value| json!({"type": "object", "properties": {name: of}, "required": [name], "additionalProperties": false});
    let list = |of: Value| json!({"type": "array", "items": of});
    let reads = ["search", "get_product"]
        .map(|name| (name, "read", schema("ids", list(json!({"type": "string"})))));
    let row = json!({"type": "object", "required": ["id", "field", "value"]});
    let writes = WRITES.map(|name| (name, "write", schema("items", list(row.clone()))));
    let all = reads.into_iter().chain(writes).map(|(name, access, schema)| {
        json!({"name": name, "type": access, "description": name, "input_schema": schema})
    });
    json!({"operations": Value::from_iter(all)})
}

impl Books {
    fn value(&self, id: &str, field: &str) -> Value {
        self.values.get(&(id.into(), field.into())).cloned().unwrap_or_else(|| "100.00".into())
    }

    fn serve(&mut self, route: &str, body: &Value) -> Result<Value, Refusal> {
        let (operation, input) = (body["operation"].as_str().unwrap_or_default(), &body["input"]);
        match (route, operation) {
            ("/operations", _) => Ok(operations()),
            ("/read", "search") => Ok(json!({"facts": input, "ids": input["ids"]})),
            ("/read", "get_product") => {
                let review = self.value("shop", "review");
                Ok(
                    json!({"facts": input, "untrusted": review, "ids": input["ids"], "full_ids": input["ids"]}),
                )
            }
            ("/describe", _) if WRITES.contains(&operation) => Ok(self.describe(operation, input)),
            ("/apply", _) => {
                let staged: Value =
                    serde_json::from_str(body["canonical"].as_str().unwrap()).unwrap();
                let shown = &staged["target"]["backend"];
                if self.describe("", &staged["args"])["version"] != shown["version"] {
                    return Err(refusal(StatusCode::CONFLICT, "it has moved"));
                }
                for item in shown["items"].as_array().unwrap() {
                    let [id, field] =
                        ["target", "field"].map(|it| item[it].as_str().unwrap().into());
                    self.values.insert((id, field), item["after"].clone());
                }
                Ok(json!({"state": "applied"}))
            }
            _ => Err(refusal(StatusCode::NOT_FOUND, "there is no such operation")),
        }
    }

    fn describe(&self, operation: &str, input: &Value) -> Value {
        let (mut items, mut version, mut reverse) = (Vec::new(), Vec::new(), Vec::new());
        for row in input["items"].as_array().into_iter().flatten() {
            let [id, field] = ["id", "field"].map(|it| row[it].as_str().unwrap());
            let (before, new) = (self.value(id, field), id.starts_with("new-"));
            items.push(json!({"target": id, "field": field, "before": before, "after": row["value"], "new": new}));
            reverse.push(json!({"id": id, "field": field, "value": before}));
            version.push(before);
        }
        let mut facts = self.facts.clone();
        facts.insert("undo".into(), json!({"operation": operation, "input": {"items": reverse}}));
        json!({"summary": format!("Change {} values", items.len()), "items": items, "version": version, "facts": facts})
    }
}
