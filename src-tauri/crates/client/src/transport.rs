//! How Countersign speaks HTTP, to a gate or to an endpoint: no redirects, retries or cleartext.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use reqwest::{Client, ClientBuilder, Url, redirect, retry};
use rustls::crypto::CryptoProvider;

pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub fn parse_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    match url.ok_or("expected http://HOST:PORT or https://HOST")? {
        url if url.scheme() == "http" && !is_loopback(&url) => {
            Err("plain http would expose the token beyond this machine; use https or a tunnel")
        }
        url => Ok(url),
    }
}

pub fn client(url: &Url) -> reqwest::Result<Client> {
    builder(url).build()
}

pub fn builder(url: &Url) -> ClientBuilder {
    install_tls();
    let mut builder = Client::builder()
        .redirect(redirect::Policy::none())
        .retry(retry::never())
        .connect_timeout(CONNECT_TIMEOUT);
    if is_loopback(url) {
        builder = builder.no_proxy();
    }
    if url.scheme() == "http" {
        // Reading the system's certificates would take longer than the rest of a command.
        builder = builder.tls_certs_only([]);
    }
    builder
}

pub fn install_tls() {
    // An error only means that the process has a provider already.
    let _ = provider().install_default();
}

pub fn tls_server() -> rustls::ConfigBuilder<rustls::ServerConfig, rustls::server::WantsServerCert>
{
    let builder = rustls::ServerConfig::builder_with_provider(Arc::new(provider()));
    let builder = builder.with_safe_default_protocol_versions().expect("ring has them all");
    builder.with_no_client_auth()
}

fn provider() -> CryptoProvider {
    #[expect(deprecated, reason = "the post-quantum provider is a long C build")]
    rustls::crypto::ring::default_provider()
}

pub fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(is_loopback_host)
}

pub fn is_loopback_host(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// A PEM reader would pass over a first line that begins with one.
pub fn without_bom(pem: &[u8]) -> &[u8] {
    pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem)
}

pub fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
