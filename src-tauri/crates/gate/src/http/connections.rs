//! Serves each connection that the listener accepts. `axum::serve` would wait for a request for ever.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener as _;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::watch;

use super::Listener;

/// For a request's head, and then for its body. It also ends an idle connection, so it is longer
/// than common clients keep one: they would lose a request that they sent as it closed.
pub const ARRIVAL: Duration = Duration::from_secs(120);
const MAX_HEAD_BYTES: usize = 64 * 1024;

/// After `shutdown`, it sets `stop` and waits for the answers that are under way.
pub async fn serve(
    mut listener: Listener,
    router: Router,
    shutdown: impl Future<Output = ()>,
    stop: watch::Sender<bool>,
) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(ARRIVAL).max_header_size(MAX_HEAD_BYTES);
    // Each connection holds a receiver.
    let open = watch::Sender::new(());
    let mut shutdown = pin!(shutdown);
    loop {
        let (stream, _) = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut shutdown => break,
        };
        let service = TowerToHyperService::new(router.clone());
        let connection = http.serve_connection(TokioIo::new(stream), service);
        let mut closing = open.subscribe();
        tokio::spawn(async move {
            let mut connection = pin!(connection);
            tokio::select! {
                _ = &mut connection => return,
                _ = closing.changed() => connection.as_mut().graceful_shutdown(),
            }
            let _ = connection.await;
        });
    }
    drop(listener);
    stop.send_replace(true);
    open.send_replace(());
    open.closed().await;
}
