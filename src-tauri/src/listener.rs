//! The loopback port of the embedded gate. Agents keep its URL, so it stays put when it can.

use std::net::{Ipv4Addr, SocketAddr};
use std::{fs, io};

use countersign_client::home::{self, Home};
use tokio::net::TcpListener;

pub const FIRST_PORT: u16 = 7466;
pub const ANY_PORT: u16 = 0;

pub struct Listening {
    pub listener: TcpListener,
    pub url: String,
    /// The URL that agents were given before, if its port is now taken.
    pub moved_from: Option<String>,
}

pub async fn listen(home: &Home, first_port: u16) -> io::Result<Listening> {
    let last = last_port(home);
    let listener = match bind(last.unwrap_or(first_port)).await {
        Ok(listener) => listener,
        Err(_) => bind(ANY_PORT).await?,
    };
    let port = listener.local_addr()?.port();
    if last != Some(port) {
        home::write_private(&home.gate_url(), url(port).as_bytes())?;
    }
    Ok(Listening {
        listener,
        url: url(port),
        moved_from: last.filter(|&last| last != port).map(url),
    })
}

async fn bind(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await
}

/// Only the port is taken from the file: an edit to it cannot expose the gate.
fn last_port(home: &Home) -> Option<u16> {
    let text = fs::read_to_string(home.gate_url()).ok()?;
    let address: SocketAddr = text.trim().strip_prefix("http://")?.parse().ok()?;
    Some(address.port())
}

fn url(port: u16) -> String {
    format!("http://{}:{port}", Ipv4Addr::LOCALHOST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_taken_port_moves_the_gate_and_says_from_where() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let first = listen(&home, ANY_PORT).await.unwrap();
        assert_eq!(first.moved_from, None);
        assert_eq!(last_port(&home), Some(first.listener.local_addr().unwrap().port()));

        let second = listen(&home, ANY_PORT).await.unwrap();
        assert_eq!(second.moved_from, Some(first.url));
        assert_eq!(fs::read_to_string(home.gate_url()).unwrap(), second.url);
    }

    #[tokio::test]
    async fn an_edited_url_leaves_it_on_loopback() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        for text in ["http://0.0.0.0:0", "nonsense"] {
            fs::write(home.gate_url(), text).unwrap();
            let listening = listen(&home, ANY_PORT).await.unwrap();
            assert!(listening.listener.local_addr().unwrap().ip().is_loopback());
        }
    }
}
