//! The four calls of the backend protocol. Each is one attempt, bounded in time and size.

use std::time::Duration;

use countersign_client::transport::{self, root_cause};
use countersign_core::api::Problem;
use countersign_core::backend::{
    Application, Applied, Call, Described, Description, Operation, Operations, Reading,
};
use countersign_core::{Json, text};
use reqwest::header::CONTENT_TYPE;
use reqwest::{RequestBuilder, Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::BackendSettings;
use crate::effects::Redactor;
use crate::untrusted::quotation;

const MAX_ANSWER_MIB: usize = 8;
const MAX_MESSAGE_CHARS: usize = 1000;
/// Shorter than common servers keep a connection, so that none is reused just as it closes.
const IDLE: Duration = Duration::from_secs(1);

/// The connections to one backend.
#[derive(Clone)]
pub struct Connections {
    url: String,
    timeout: Duration,
    kept: reqwest::Client,
    /// On a reused connection, a change that never left could not be told from one unanswered.
    fresh: reqwest::Client,
}

#[derive(Clone)]
pub struct Client {
    pub connections: Connections,
    pub bearer: Option<SecretString>,
}

/// It reads on from "the backend".
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot be reached: {0}")]
    Unsent(String),
    /// It may have acted on the call.
    #[error("{0}")]
    Unanswered(String),
    /// A 4xx about the call itself.
    #[error("refused it: {message}")]
    Refused { status: StatusCode, message: String },
    /// Any other 4xx, such as for a wrong bearer or path.
    #[error("turned the gate away with {status}{detail}")]
    TurnedAway { status: StatusCode, detail: String },
}

/// A backend's own words, fit for one line of a message.
pub fn quote(said: &str, bearer: &Option<SecretString>) -> String {
    let said = Redactor::new(bearer).clean(said);
    text::one_line(&text::clip(said.trim(), MAX_MESSAGE_CHARS))
}

impl Connections {
    /// May block.
    pub fn new(settings: &BackendSettings) -> Result<Self, String> {
        let url = transport::parse_url(&settings.url)?;
        let build = |kept| {
            let builder = transport::builder(&url).pool_max_idle_per_host(kept);
            let agent = concat!("countersign/", env!("CARGO_PKG_VERSION"));
            builder.pool_idle_timeout(IDLE).user_agent(agent).build().map_err(|it| root_cause(&it))
        };
        Ok(Self {
            url: url.as_str().trim_end_matches('/').to_owned(),
            timeout: settings.timeout(),
            kept: build(usize::MAX)?,
            fresh: build(0)?,
        })
    }
}

impl Client {
    pub async fn operations(&self) -> Result<Vec<Operation>, Failure> {
        let Connections { url, kept, .. } = &self.connections;
        let answer = self.send(kept.get(format!("{url}/operations"))).await?;
        self.shaped(&answer).map(|Operations { operations }| operations)
    }

    pub async fn read(&self, call: &Call) -> Result<Reading, Failure> {
        let answer = self.send(self.post(&self.connections.kept, "read", call)).await?;
        if ["facts", "untrusted", "ids"].iter().all(|field| answer.get(field).is_none()) {
            return Err(self.nonsense("it has none of `facts`, `untrusted` and `ids`"));
        }
        self.shaped(&answer)
    }

    /// With no `limits` yet.
    pub async fn describe(&self, call: &Call) -> Result<Described, Failure> {
        let answer = self.send(self.post(&self.connections.kept, "describe", call)).await?;
        let Description { summary, items, version, facts } = self.shaped(&answer)?;
        let facts = match facts {
            Json::Null => Json::Object(Box::default()),
            Json::Object(_) => facts,
            _ => return Err(self.nonsense("`facts` is not an object")),
        };
        let url = self.connections.url.clone();
        Ok(Described { url, summary, items, version, facts, limits: Vec::new() })
    }

    pub async fn apply(&self, application: &Application, key: &str) -> Result<Applied, Failure> {
        let request = self.post(&self.connections.fresh, "apply", application);
        self.shaped(&self.send(request.header("Idempotency-Key", key)).await?)
    }

    fn quote(&self, said: &str) -> String {
        quote(said, &self.bearer)
    }

    fn post(&self, http: &reqwest::Client, route: &str, body: &impl Serialize) -> RequestBuilder {
        let body = serde_json::to_vec(body).expect("a call serialises");
        let request = http.post(format!("{}/{route}", self.connections.url));
        request.header(CONTENT_TYPE, "application/json").body(body)
    }

    async fn send(&self, mut request: RequestBuilder) -> Result<Json, Failure> {
        if let Some(bearer) = &self.bearer {
            request = request.bearer_auth(bearer.expose_secret().trim());
        }
        let sent = request.timeout(self.connections.timeout).send().await;
        let response = sent.map_err(|error| self.lost(&error))?;
        let (status, body) = (response.status(), self.body(response).await);
        if status.is_success() {
            return match Json::parse(&body?).map_err(|error| self.nonsense(&error.to_string()))? {
                answer @ Json::Object(_) => Ok(answer),
                _ => Err(self.nonsense("it is not a JSON object")),
            };
        }
        let problem = body.ok().and_then(|body| serde_json::from_slice::<Problem>(&body).ok());
        let message = problem.map(|problem| quotation(&self.quote(&problem.message)));
        let detail = message.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
        Err(match (status.as_u16(), message) {
            (401 | 403 | 407 | 408 | 429, _) => Failure::TurnedAway { status, detail },
            (400..500, Some(message)) => Failure::Refused { status, message },
            (400 | 409 | 422, None) => Failure::Refused { status, message: status.to_string() },
            (400..500, None) => Failure::TurnedAway { status, detail },
            (300..400, _) => {
                Failure::Unanswered(format!("answered {status}, and redirects are not followed"))
            }
            _ => Failure::Unanswered(format!("answered {status}{detail}")),
        })
    }

    async fn body(&self, mut response: Response) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.lost(&error))? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_ANSWER_MIB << 20 {
                return Err(self.nonsense(&format!("it is larger than {MAX_ANSWER_MIB} MiB")));
            }
        }
        Ok(bytes)
    }

    fn shaped<T: DeserializeOwned>(&self, answer: &Json) -> Result<T, Failure> {
        answer.decode().map_err(|error| self.nonsense(&error.to_string()))
    }

    fn nonsense(&self, why: &str) -> Failure {
        // A decoder's complaint repeats what it was given.
        let why = quotation(&self.quote(why));
        Failure::Unanswered(format!("gave an answer that cannot be used: {why}"))
    }

    fn lost(&self, error: &reqwest::Error) -> Failure {
        let cause = text::without_errno(&self.quote(&root_cause(error)));
        if error.is_connect() || error.is_builder() {
            Failure::Unsent(cause)
        } else if error.is_timeout() {
            let seconds = self.connections.timeout.as_secs();
            Failure::Unanswered(format!("gave no answer within {seconds} s"))
        } else {
            Failure::Unanswered(format!("gave no answer: {cause}"))
        }
    }
}
