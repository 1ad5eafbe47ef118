//! `http.request`: a call to a named endpoint. The gate adds the address and the credential.

use std::collections::BTreeMap;

use countersign_core::policy::HTTP_METHODS;
use countersign_core::{Json, text};
use http::{HeaderMap, HeaderName, HeaderValue, Method, header};
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use super::{Request, RequestError};

const MAX_PATH_BYTES: usize = 8192;
const MAX_HEADERS: usize = 100;
/// These could replace the credential, reroute or reframe the request, or bring an echoed
/// credential back in a form that is not recognised.
const RESERVED_HEADERS: [&str; 18] = [
    "accept-charset",
    "accept-encoding",
    "authorization",
    "connection",
    "content-length",
    "expect",
    "host",
    "proxy-authorization",
    "range",
    "te",
    "transfer-encoding",
    "upgrade",
    "x-forwarded-host",
    "x-http-method",
    "x-http-method-override",
    "x-method-override",
    "x-original-url",
    "x-rewrite-url",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    endpoint: String,
    method: String,
    path: String,
    headers: Option<BTreeMap<String, String>>,
    body: Option<Json>,
}

pub struct HttpRequest {
    pub endpoint: String,
    pub method: Method,
    /// Starts with `/`, may have a query, and cannot climb.
    pub path: String,
    pub headers: HeaderMap,
    /// A string is sent as it is, and anything else as JSON.
    pub body: Option<Json>,
}

pub fn parse(args: &Json) -> Result<Request, RequestError> {
    let Args { endpoint, method, path, headers, body } = args.decode()?;
    let method = Some(method.to_ascii_uppercase())
        .filter(|method| HTTP_METHODS.contains(&method.as_str()))
        .and_then(|method| method.parse().ok())
        .ok_or_else(|| {
            RequestError::Args(format!("method must be one of {}", HTTP_METHODS.join(", ")))
        })?;
    check_path(&path).map_err(|rule| RequestError::Args(format!("path {rule}")))?;

    let mut headers = header_map(headers.unwrap_or_default())?;
    if body.as_ref().is_some_and(|body| body.as_str().is_none()) {
        headers.entry(header::CONTENT_TYPE).or_insert(HeaderValue::from_static("application/json"));
    }
    Ok(Request::Http(Box::new(HttpRequest { endpoint, method, path, headers, body })))
}

impl HttpRequest {
    pub fn line(&self) -> String {
        format!("{} {} {}", self.method, self.endpoint, self.path)
    }

    pub fn url(&self, endpoint_url: &str) -> String {
        format!("{}{}", endpoint_url.trim_end_matches('/'), self.path)
    }

    pub fn body_text(&self) -> Option<String> {
        self.body.as_ref().map(|body| body.as_str().map_or_else(|| body.to_string(), str::to_owned))
    }
}

fn check_path(path: &str) -> Result<(), &'static str> {
    if !path.starts_with('/') || path.starts_with("//") {
        return Err("must start with a single /");
    }
    if path.len() > MAX_PATH_BYTES {
        return Err("must be at most 8192 bytes long");
    }
    if path.contains(|it: char| it.is_control() || it.is_whitespace() || matches!(it, '#' | '\\')) {
        return Err("must have spaces, control characters, # and \\ percent-encoded");
    }
    // Proxies and servers each decode once, and some drop what follows `;` in a segment.
    let mut route = path.split('?').next().unwrap_or(path).to_owned();
    for _ in 0..3 {
        route = percent_decode_str(&route).decode_utf8_lossy().into_owned();
    }
    if percent_decode_str(&route).decode_utf8_lossy() != route {
        return Err("is percent-encoded more than three times over");
    }
    let mut segments =
        route.split(['/', '\\']).filter_map(|segment| segment.split([';', '\0']).next());
    if segments.any(|segment| matches!(segment.trim(), "." | "..")) {
        return Err("cannot leave the endpoint: it has a . or .. segment");
    }
    Ok(())
}

fn header_map(headers: BTreeMap<String, String>) -> Result<HeaderMap, RequestError> {
    if headers.len() > MAX_HEADERS {
        return Err(RequestError::Args(format!("give at most {MAX_HEADERS} headers")));
    }
    let checked = |(name, value): (String, String)| {
        let refused =
            |why| RequestError::Args(format!("the header {:?} {why}", text::clip(&name, 80)));
        let name: HeaderName = name.parse().map_err(|_| refused("is not a header name"))?;
        // CGI and its heirs read `_` as `-`.
        if RESERVED_HEADERS.contains(&name.as_str().replace('_', "-").as_str()) {
            return Err(refused("is the gate's to set"));
        }
        Ok((name, value.parse().map_err(|_| refused("has a line break or control character"))?))
    };
    headers.into_iter().map(checked).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_cannot_climb_in_any_spelling() {
        for path in [
            "",
            "x",
            "@a.test/",
            ".a.test",
            "//a.test",
            "/..",
            "/a/../..",
            "/%2e%2E/a",
            "/..%2fa",
            "/%252e%252e/a",
            "/%2525252e%2525252e/a",
            "/..;/a",
            "/..%5ca",
            "/a\\b",
            "/.\t./a",
            "/a#b",
            "/a\r\nHost: b",
        ] {
            assert!(check_path(path).is_err(), "{path}");
        }
        for path in ["/", "/v1/a..b/c.json", "/projects/a%2Fb", "/search?q=../x", "/größe"] {
            assert_eq!(check_path(path), Ok(()), "{path}");
        }
    }
}
