//! The socket: plain on loopback, and with TLS or behind a proxy anywhere else.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use countersign_client::home::Home;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::certificate::Certificate;
use crate::{Code, Result, Settings};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

type Accepted = (Box<dyn Stream>, SocketAddr);

pub struct Listener {
    socket: TcpListener,
    certificate: Option<Certificate>,
    /// Each has a task of its own, so that one that stalls holds up no other.
    handshakes: JoinSet<Option<Accepted>>,
}

/// For plain HTTP, and so on loopback only.
pub async fn bind(address: SocketAddr) -> Result<TcpListener> {
    if !address.ip().is_loopback() {
        return Err(Code::Listen.because(format!(
            "{address} is not a loopback address, and tokens must not cross a network unencrypted"
        )));
    }
    bind_anywhere(address).await
}

async fn bind_anywhere(address: SocketAddr) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    listener.map_err(|error| Code::Listen.because(format!("cannot listen on {address}: {error}")))
}

impl Listener {
    /// As the settings of a `serve` gate allow.
    pub async fn bind(address: SocketAddr, settings: &Settings, home: &Home) -> Result<Self> {
        let certificate = Certificate::load(settings, home)?;
        let is_encrypted =
            certificate.is_some() || settings.tls.as_ref().is_some_and(|tls| tls.ends_at_proxy);
        if !(address.ip().is_loopback() || is_encrypted && settings.public_url.is_some()) {
            return Err(Code::Listen.because(format!(
                "{address} is not a loopback address, and tokens must not cross a network \
                 unencrypted; the settings need `public_url` and `tls`, such as \
                 `tls: {{self_signed: true}}`"
            )));
        }
        Ok(Self { certificate, ..bind_anywhere(address).await?.into() })
    }

    pub fn url(&self) -> io::Result<String> {
        let scheme = if self.certificate.is_some() { "https" } else { "http" };
        Ok(format!("{scheme}://{}", self.socket.local_addr()?))
    }
}

impl From<TcpListener> for Listener {
    fn from(socket: TcpListener) -> Self {
        Self { socket, certificate: None, handshakes: JoinSet::new() }
    }
}

impl axum::serve::Listener for Listener {
    type Io = Box<dyn Stream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> Accepted {
        loop {
            let (stream, peer) = tokio::select! {
                Some(Ok(done)) = self.handshakes.join_next() => match done {
                    Some(accepted) => return accepted,
                    None => continue,
                },
                accepted = axum::serve::Listener::accept(&mut self.socket) => accepted,
            };
            // Replies are small, and Nagle's algorithm would hold them back.
            let _ = stream.set_nodelay(true);
            let Some(certificate) = &mut self.certificate else { return (Box::new(stream), peer) };
            certificate.follow().await;
            let handshake = timeout(HANDSHAKE_TIMEOUT, certificate.acceptor.accept(stream));
            self.handshakes.spawn(async move {
                let stream: Box<dyn Stream> = Box::new(handshake.await.ok()?.ok()?);
                Some((stream, peer))
            });
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}
