//! HTTP to one gate: its address, and answers turned into results.

use std::time::Duration;

use countersign_core::State;
use countersign_core::api::GateInfo;
use reqwest::{Client, Method, RequestBuilder, Response, Url};
use serde::de::DeserializeOwned;

use crate::transport::{self, CONNECT_TIMEOUT, parse_url, root_cause};
use crate::{Error, Result};

/// For an answer that waits on no person and no effect.
pub const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
/// Room for the largest action, with the earlier contents of its files.
const MAX_ANSWER_BYTES: usize = 256 * 1024 * 1024;

#[derive(Clone, Debug)]
pub struct Connection {
    http: Client,
    base: Url,
}

impl Connection {
    pub fn new(url: &str) -> Result<Self> {
        let base = parse_url(url).map_err(|cause| Error::BadUrl { url: url.to_owned(), cause })?;
        let http = transport::client(&base).map_err(|error| Error::Setup(root_cause(&error)))?;
        Ok(Self { http, base })
    }

    pub fn url(&self) -> &str {
        self.base.as_str().trim_end_matches('/')
    }

    /// Each segment of `path` is escaped, so an id cannot name another route.
    pub fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        self.request_at(method, &[&["v1"], path].concat())
    }

    pub fn request_at(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("HTTP URLs have paths").pop_if_empty().extend(path);
        self.http.request(method, url)
    }

    pub async fn gate_info(&self) -> Result<GateInfo> {
        self.json(self.request(Method::GET, &["gate"]).timeout(CONNECT_TIMEOUT)).await
    }

    pub async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        self.body(self.send(request).await?).await
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(|error| self.failure(&error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        Err(Error::Refused { status: status.as_u16(), problem: self.body(response).await? })
    }

    async fn body<T: DeserializeOwned>(&self, mut response: Response) -> Result<T> {
        let status = response.status().as_u16();
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.failure(&error))? {
            if bytes.len() + chunk.len() > MAX_ANSWER_BYTES {
                return Err(self.cut_off(&std::io::Error::other("it sent more than 256 MiB")));
            }
            bytes.extend_from_slice(&chunk);
        }
        self.decode(status, &bytes)
    }

    pub fn decode<T: DeserializeOwned>(&self, status: u16, bytes: &[u8]) -> Result<T> {
        serde_json::from_slice(bytes)
            .map_err(|_| Error::NotAGate { url: self.url().into(), status })
    }

    pub fn cut_off(&self, error: &dyn std::error::Error) -> Error {
        Error::NoAnswer { url: self.url().into(), cause: root_cause(error) }
    }

    pub fn failure(&self, error: &reqwest::Error) -> Error {
        if error.is_connect() {
            Error::Unreachable { url: self.url().into(), cause: root_cause(error) }
        } else if error.is_builder() {
            Error::Setup(root_cause(error))
        } else {
            self.cut_off(error)
        }
    }
}

/// The query of a request for a page of actions.
pub fn listing(states: &[State], after: Option<&str>) -> [(&'static str, Option<String>); 2] {
    let names = states.iter().map(State::to_string).reduce(|names, name| names + "," + &name);
    [("state", names), ("after", after.map(str::to_owned))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        for url in ["http://127.0.0.1:1", "http://[::1]:1", "http://localhost:1", "https://a.test"]
        {
            assert!(parse_url(url).is_ok(), "{url}");
        }
        for url in ["http://a.test", "http://localhost.a.test", "localhost:1", "127.0.0.1:1", ""] {
            assert!(parse_url(url).is_err(), "{url}");
        }
    }

    #[test]
    fn an_id_stays_one_segment_below_the_prefix() {
        let connection = Connection::new("http://127.0.0.1:1/gate/").unwrap();
        let request = connection.request(Method::GET, &["actions", "a/b?c"]).build().unwrap();
        assert_eq!(request.url().path(), "/gate/v1/actions/a%2Fb%3Fc");
    }
}
