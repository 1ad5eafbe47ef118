//! The HTTP front: the agent API always, the operator API only for `serve`.

mod agent;
mod backends;
mod calls;
pub(crate) mod certificate;
mod connections;
mod errors;
mod extract;
mod guard;
mod listener;
mod mcp;
mod monitor;
mod openapi;
mod operator;
mod operator_auth;
mod pairing;
mod sync;

use std::io;
use std::sync::Arc;

use axum::{Router, middleware};
pub use listener::{Listener, bind};
use tokio::sync::watch;

use crate::{Code, Gate};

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
    tokens: Arc<operator_auth::Tokens>,
    sessions: Arc<mcp::Sessions>,
}

impl Front {
    /// Ends long waits and event streams, which would otherwise hold up a shutdown.
    async fn stopped(mut self) {
        let _ = self.stopping.wait_for(|stopping| *stopping).await;
    }
}

pub async fn serve(
    gate: Gate,
    listener: impl Into<Listener>,
    routes: Routes,
    shutdown: impl Future<Output = ()> + Send + 'static,
) -> io::Result<()> {
    let router = openapi::router(routes).merge(mcp::routes());
    let public = gate.settings().parsed_public_url().filter(|_| routes == Routes::AgentAndOperator);
    let public_host = public.as_ref().and_then(|url| url.host_str()).map(Arc::from);
    let (stop, stopping) = watch::channel(false);
    let router = router
        .fallback(async || Code::NotFound.because("there is no such route"))
        .method_not_allowed_fallback(async || {
            Code::MethodNotAllowed.because("this route does not take that method")
        })
        .layer(middleware::from_fn_with_state(public_host, guard::known_hosts_only))
        .layer(middleware::map_response(monitor::count))
        .merge(monitor::routes(routes))
        .with_state(Front { gate, stopping, tokens: Arc::default(), sessions: Arc::default() });

    // A proxy may strip the public path, or pass it on.
    let router = match public.as_ref().map_or("", |url| url.path().trim_end_matches('/')) {
        "" => router,
        prefix => {
            Router::new().nest_service(prefix, Router::clone(&router)).fallback_service(router)
        }
    };
    connections::serve(listener.into(), router, shutdown, stop).await;
    Ok(())
}
