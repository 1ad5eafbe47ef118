//! An HTTP server on loopback that lives no longer than its case.

use std::io;
use std::net::Ipv4Addr;

use anyhow::Result;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

pub struct Port {
    listener: TcpListener,
    pub url: String,
}

/// Dropping it stops it too, without waiting.
pub struct Server {
    pub url: String,
    running: oneshot::Sender<()>,
    task: JoinHandle<io::Result<()>>,
}

impl Port {
    pub async fn open() -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        Ok(Self { url: format!("http://{}", listener.local_addr()?), listener })
    }

    /// `serve` gets the listener, and the signal to shut down.
    pub fn serve<F>(self, serve: impl FnOnce(TcpListener, BoxFuture<'static, ()>) -> F) -> Server
    where
        F: Future<Output = io::Result<()>> + Send + 'static,
    {
        let (running, stopped) = oneshot::channel();
        let task = tokio::spawn(serve(self.listener, stopped.map(drop).boxed()));
        Server { url: self.url, running, task }
    }
}

impl Server {
    /// Returns once every request under way has been answered.
    pub async fn stop(self) -> Result<()> {
        drop(self.running);
        Ok(self.task.await??)
    }
}
