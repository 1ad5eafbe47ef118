//! The HTTP front: the agent API always, the operator API only for `serve`.

mod agent;
mod backends;
mod calls;
mod errors;
mod extract;
mod guard;
mod mcp;
mod monitor;
mod openapi;
mod operator;
mod sync;

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::middleware;
use axum::serve::ListenerExt;
use countersign_core::Digest;
use countersign_core::operator_token::Signed;
use tokio::net::TcpListener;
use tokio::sync::watch;

use crate::{Code, Gate, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Routes {
    /// For the desktop, which decisions reach only by an in-process call.
    Agent,
    AgentAndOperator,
}

#[derive(Clone)]
struct Front {
    gate: Gate,
    stopping: watch::Receiver<bool>,
    /// The operator token verified last, by its digest.
    last_token: Arc<Mutex<Option<(Digest, Signed)>>>,
    sessions: Arc<mcp::Sessions>,
}

impl Front {
    /// Ends long waits and event streams, which would otherwise hold up a shutdown.
    async fn stopped(mut self) {
        let _ = self.stopping.wait_for(|stopping| *stopping).await;
    }
}

pub async fn bind(address: SocketAddr) -> Result<TcpListener> {
    if !address.ip().is_loopback() {
        return Err(Code::Listen.because(format!(
            "{address} is not a loopback address, and tokens must not cross a network unencrypted"
        )));
    }
    let listener = TcpListener::bind(address).await;
    listener.map_err(|error| Code::Listen.because(format!("cannot listen on {address}: {error}")))
}

pub async fn serve(
    gate: Gate,
    listener: TcpListener,
    routes: Routes,
    shutdown: impl Future<Output = ()> + Send + 'static,
) -> io::Result<()> {
    let router = openapi::router(routes).merge(mcp::routes());
    let (stop, stopping) = watch::channel(false);
    let router = router
        .fallback(async || Code::NotFound.because("there is no such route"))
        .method_not_allowed_fallback(async || {
            Code::MethodNotAllowed.because("this route does not take that method")
        })
        .layer(middleware::from_fn(guard::local_callers_only))
        .layer(middleware::map_response(monitor::count))
        .merge(monitor::routes(routes))
        .with_state(Front { gate, stopping, last_token: Arc::default(), sessions: Arc::default() });

    // Replies are small, and Nagle's algorithm would hold them back.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    axum::serve(listener, router)
        .with_graceful_shutdown(async move {
            shutdown.await;
            stop.send_replace(true);
        })
        .await
}
