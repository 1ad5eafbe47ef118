//! Keeps web pages out. A page can send requests to loopback, and by rebinding its own name to
//! 127.0.0.1 it can read the answers; its browser gives both away in `Origin` and `Host`.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use countersign_client::transport::is_loopback_host;

use crate::{Code, Result};

pub async fn known_hosts_only(
    State(public): State<Option<Arc<str>>>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let headers = request.headers();
    if headers.contains_key(header::ORIGIN) {
        return Err(Code::ForeignOrigin.because("the gate takes no requests from web pages"));
    }
    if !headers.get(header::HOST).is_some_and(|host| is_known(host, public.as_deref())) {
        return Err(Code::ForeignOrigin.because(
            "Host must be localhost, a loopback address or the host of the gate's `public_url`",
        ));
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}

fn is_known(host: &HeaderValue, public: Option<&str>) -> bool {
    Authority::try_from(host.as_bytes()).is_ok_and(|authority| {
        let host = authority.host();
        is_loopback_host(host) || public.is_some_and(|it| it.eq_ignore_ascii_case(host))
    })
}
