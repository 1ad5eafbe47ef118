//! Requests to a connector's server, and whether one that failed can have arrived.

use std::time::Duration;

use countersign_client::transport::{self, root_cause};
use countersign_core::api::MAX_BODY_BYTES;
use countersign_core::text;
use reqwest::header::HeaderValue;
use reqwest::{Client, Method, RequestBuilder, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::effects::Redactor;
use crate::{Code, Error, Result, blocking};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_QUOTED_CHARS: usize = 200;

/// What sets one type of server apart.
#[derive(Clone, Copy)]
pub struct Peer {
    pub name: &'static str,
    /// What it calls its credential, and the header that carries it.
    pub secret: &'static str,
    pub header: &'static str,
}

pub struct Api {
    peer: Peer,
    written: String,
    url: Url,
    client: Client,
    key: Option<HeaderValue>,
    redactor: Redactor,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    NotSent(String),
    #[error("the server answered {status}: {said}")]
    Refused { status: u16, said: String },
    #[error("no answer came: {0}")]
    CutOff(String),
    #[error("no answer came within {} seconds", ANSWER_TIMEOUT.as_secs())]
    TimedOut,
    #[error("the answer is not {peer}'s: {why}")]
    Unreadable { peer: &'static str, why: String },
    #[error("the answer is larger than {} MiB", MAX_BODY_BYTES >> 20)]
    TooLarge,
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Code::TargetUnreachable.because(failure)
    }
}

impl Api {
    /// May block.
    pub fn new(peer: Peer, written: &str, key: Option<SecretString>) -> Result<Self> {
        let url = transport::parse_url(written).map_err(|why| Code::Settings.because(why))?;
        let (written, client) = (written.to_owned(), client(&url)?);
        Self { peer, written, url, client, key: None, redactor: Redactor::new(&None) }.with_key(key)
    }

    /// The same server, under another credential.
    pub fn with_key(&self, key: Option<SecretString>) -> Result<Self> {
        let header = |key: &SecretString| {
            let mut value = HeaderValue::from_str(key.expose_secret().trim()).map_err(|_| {
                Code::Settings
                    .because(format!("the {} cannot be sent in a header", self.peer.secret))
            })?;
            value.set_sensitive(true);
            Result::<_>::Ok(value)
        };
        Ok(Self {
            peer: self.peer,
            written: self.written.clone(),
            client: self.client.clone(),
            url: self.url.clone(),
            redactor: Redactor::new(&key),
            key: key.as_ref().map(header).transpose()?,
        })
    }

    pub fn url(&self) -> &str {
        &self.written
    }

    pub fn clean(&self, said: &str) -> String {
        self.redactor.clean(said)
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T, Failure> {
        self.read(|| self.request(&self.client, Method::GET, path)).await
    }

    /// A POST that changes nothing.
    pub async fn search<T: DeserializeOwned>(
        &self,
        path: &[&str],
        body: &(impl Serialize + Sync),
    ) -> Result<T, Failure> {
        self.read(|| self.request(&self.client, Method::POST, path).json(body)).await
    }

    /// On a new connection: on a reused one, a request that never left could not be told from one
    /// that went unanswered.
    pub async fn post_once<T: DeserializeOwned>(
        &self,
        path: &[&str],
        body: &(impl Serialize + Sync),
    ) -> Result<T, Failure> {
        let url = self.url.clone();
        let client = blocking(move || client(&url)).await;
        let client = client.map_err(|error| Failure::NotSent(error.to_string()))?;
        self.send(self.request(&client, Method::POST, path).json(body)).await
    }

    /// The server may close an idle connection just as it is reused, which is no outage.
    async fn read<T: DeserializeOwned>(
        &self,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<T, Failure> {
        match self.send(request()).await {
            Err(Failure::CutOff(_)) => {}
            answered => return answered,
        }
        self.send(request()).await
    }

    fn request(&self, client: &Client, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.url.clone();
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().extend(path);
        let request = client.request(method, url).timeout(ANSWER_TIMEOUT);
        self.key.iter().fold(request, |request, key| request.header(self.peer.header, key))
    }

    async fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Failure> {
        let failed = |error: reqwest::Error| match root_cause(&error) {
            cause if error.is_connect() => Failure::NotSent(format!(
                "no connection to {}: {}",
                self.written,
                text::without_errno(&cause)
            )),
            _ if error.is_timeout() => Failure::TimedOut,
            cause => Failure::CutOff(cause),
        };
        let mut response = request.send().await.map_err(failed)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_BODY_BYTES {
                return Err(Failure::TooLarge);
            }
        }
        let quoted = |said: &str| text::clip(&self.clean(said), MAX_QUOTED_CHARS);
        if !response.status().is_success() {
            let said = quoted(String::from_utf8_lossy(&body).trim());
            return Err(Failure::Refused { status: response.status().as_u16(), said });
        }
        serde_json::from_slice(&body).map_err(|it| Failure::Unreadable {
            peer: self.peer.name,
            why: quoted(&it.to_string()),
        })
    }
}

fn client(url: &Url) -> Result<Client> {
    transport::client(url).map_err(|error| Code::Settings.because(root_cause(&error)))
}
