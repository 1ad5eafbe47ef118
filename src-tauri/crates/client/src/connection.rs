//! HTTP to one gate: its address, and answers turned into results.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use countersign_core::api::GateInfo;
use countersign_core::{Digest, State};
use reqwest::{Certificate, Client, Method, RequestBuilder, Response, Url};
use serde::de::DeserializeOwned;

use crate::agent::variable;
use crate::home::Home;
use crate::pairing::wire::Proof;
use crate::transport::{self, CONNECT_TIMEOUT, parse_url, root_cause};
use crate::{Error, Result, system};

/// For an answer that waits on no person and no effect.
pub const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
/// Room for the largest action, with the earlier contents of its files.
const MAX_ANSWER_BYTES: usize = 256 * 1024 * 1024;
const PROOF_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct Connection {
    http: Client,
    base: Url,
    pin: Option<Arc<GateInfo>>,
}

impl Connection {
    pub fn new(url: &str) -> Result<Self> {
        Self::trusting(url, None)
    }

    /// Sends no request before the other end has proved that it is `gate`.
    pub fn pinned(url: &str, authority: Option<&str>, gate: GateInfo) -> Result<Self> {
        Ok(Self { pin: Some(Arc::new(gate)), ..Self::trusting(url, authority)? })
    }

    /// An `authority` takes the place of all others.
    pub fn trusting(url: &str, authority: Option<&str>) -> Result<Self> {
        let base = parse_url(url).map_err(|cause| Error::BadUrl { url: url.to_owned(), cause })?;
        let builder = transport::builder(&base);
        let builder = match authority {
            _ if base.scheme() == "http" => builder,
            Some(pem) => builder.tls_certs_only(certificates(pem.as_bytes()).map_err(|cause| {
                Error::Setup(format!("the gate's authority cannot be used: {cause}"))
            })?),
            None => builder.tls_certs_merge(private_authorities()?),
        };
        let http = builder.build().map_err(|error| Error::Setup(root_cause(&error)))?;
        Ok(Self { http, base, pin: None })
    }

    /// Has a pinned gate sign a fresh challenge. No proof is kept for later: what answers at an
    /// address can change between any two requests.
    pub async fn prove(&self) -> Result<()> {
        let Some(gate) = &self.pin else { return Ok(()) };
        let challenge = Digest::of(system::new_token());
        let request = self.request(Method::GET, &["gate", "proof"]).timeout(PROOF_TIMEOUT);
        let request = request.query(&[("challenge", challenge)]);
        let answer = async { self.body::<Proof>(self.send_unproven(request).await?).await };
        match answer.await {
            Ok(proof) if proof.holds(gate, challenge) => Ok(()),
            Ok(_) => Err(Error::KeyChanged { url: self.url().into() }),
            // What the caller asked for was never sent.
            Err(Error::NoAnswer { url, cause }) => Err(Error::Unreachable { url, cause }),
            Err(error) => Err(error),
        }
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
        self.prove().await?;
        self.send_unproven(request).await
    }

    async fn send_unproven(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(|error| self.failure(&error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        Err(Error::Refused { status: status.as_u16(), problem: self.body(response).await? })
    }

    async fn body<T: DeserializeOwned>(&self, response: Response) -> Result<T> {
        self.decode(response.status().as_u16(), &self.bytes(response).await?)
    }

    pub async fn bytes(&self, mut response: Response) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.failure(&error))? {
            if bytes.len() + chunk.len() > MAX_ANSWER_BYTES {
                return Err(self.cut_off(&std::io::Error::other("it sent more than 256 MiB")));
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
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
            let (url, cause) = (self.url().into(), root_cause(error));
            // rustls's error is wrapped in I/O errors that pass on only its words.
            match cause.contains("invalid peer certificate") {
                true => Error::Untrusted { url, cause },
                false => Error::Unreachable { url, cause },
            }
        } else if error.is_builder() {
            Error::Setup(root_cause(error))
        } else {
            self.cut_off(error)
        }
    }
}

/// Those in the file that `COUNTERSIGN_CA` names, else in the home folder's, if it has one.
fn private_authorities() -> Result<Vec<Certificate>> {
    let in_home = || Some(Home::locate().ok()?.authorities()).filter(|path| path.exists());
    let Some(path) = variable("COUNTERSIGN_CA").map(PathBuf::from).or_else(in_home) else {
        return Ok(Vec::new());
    };
    let pem = fs::read(&path).map_err(|error| error.to_string());
    pem.and_then(|pem| certificates(&pem))
        .map_err(|cause| Error::Setup(format!("{} cannot be used: {cause}", path.display())))
}

fn certificates(pem: &[u8]) -> Result<Vec<Certificate>, String> {
    let found = Certificate::from_pem_bundle(transport::without_bom(pem));
    found.ok().filter(|all| !all.is_empty()).ok_or_else(|| "it is no certificate in PEM".into())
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
