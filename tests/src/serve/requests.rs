//! Requests that the clients would not send.

use reqwest::{Client, Method, RequestBuilder};

use super::Serve;
use crate::PATIENCE;

/// For plain HTTP on loopback, whatever proxy the account has.
pub fn plain_client() -> Client {
    Client::builder().no_proxy().tls_certs_only([]).timeout(PATIENCE).build().unwrap()
}

pub fn raw(serve: &Serve, method: Method, path: &str) -> RequestBuilder {
    plain_client().request(method, format!("{}{path}", serve.url))
}

pub fn as_agent(serve: &Serve, method: Method, path: &str) -> RequestBuilder {
    raw(serve, method, path).bearer_auth(&serve.token)
}

pub fn as_operator(serve: &Serve, method: Method, path: &str) -> RequestBuilder {
    raw(serve, method, path).bearer_auth(serve.signer.token(&serve.operator.gate().id))
}
