//! A mail server and an HTTP endpoint on loopback. They take everything, pass nothing on, and
//! remember only the last thing that came.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use axum::Router;
use axum::http::{Method, StatusCode, Uri};
use countersign_core::text;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::Remark;

const QUOTED_CHARS: usize = 120;

pub struct Sinks {
    pub mail: Sink,
    pub http: Sink,
    /// Dropping it closes both.
    _serving: JoinSet<io::Result<()>>,
}

pub struct Sink {
    name: &'static str,
    pub address: SocketAddr,
    last: watch::Sender<String>,
}

impl Sinks {
    pub async fn open() -> io::Result<Self> {
        let (mail, mail_listener) = Sink::bind("mail sink").await?;
        let (http, http_listener) = Sink::bind("HTTP sink").await?;
        let mut serving = JoinSet::new();
        serving.spawn(serve_mail(mail_listener, mail.last.clone()));
        serving.spawn(serve_http(http_listener, http.last.clone()));
        Ok(Self { mail, http, _serving: serving })
    }
}

impl Sink {
    async fn bind(name: &'static str) -> io::Result<(Self, TcpListener)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        Ok((Self { name, address: listener.local_addr()?, last: Default::default() }, listener))
    }

    /// A sink notes what came before it answers, so this is there once the gate has an outcome.
    pub fn receipt(&self) -> Remark {
        Remark { speaker: self.name, text: format!("Received {}", *self.last.borrow()) }
    }
}

async fn serve_http(listener: TcpListener, last: watch::Sender<String>) -> io::Result<()> {
    let accept = async move |method: Method, uri: Uri, body: String| {
        last.send_replace(format!("{method} {uri} {}", text::clip(&body, QUOTED_CHARS)));
        (StatusCode::CREATED, axum::Json(serde_json::json!({ "status": "accepted" })))
    };
    axum::serve(listener, Router::new().fallback(accept)).await
}

async fn serve_mail(listener: TcpListener, last: watch::Sender<String>) -> io::Result<()> {
    loop {
        let (stream, last) = (listener.accept().await?.0, last.clone());
        tokio::spawn(async move { take_mail(stream, &last).await });
    }
}

async fn take_mail(mut stream: TcpStream, last: &watch::Sender<String>) -> io::Result<()> {
    let (reader, mut writer) = stream.split();
    let mut lines = BufReader::new(reader).lines();
    let mut recipients = Vec::new();
    writer.write_all(b"220 demo\r\n").await?;
    while let Some(command) = lines.next_line().await? {
        let answer = match command.split(['<', '>', ' ']).collect::<Vec<_>>()[..] {
            ["EHLO", ..] => "250-demo\r\n250-8BITMIME\r\n250 SMTPUTF8\r\n",
            ["RCPT", _, address, ..] => {
                recipients.push(address.to_owned());
                "250 OK\r\n"
            }
            ["DATA"] => {
                writer.write_all(b"354 Go on\r\n").await?;
                let mut size = 0;
                while let Some(line) = lines.next_line().await?.filter(|line| line != ".") {
                    size += line.len() + "\r\n".len();
                }
                let recipients = text::clip(&recipients.join(", "), QUOTED_CHARS);
                last.send_replace(format!("a mail of {size} bytes for {recipients}"));
                "250 OK\r\n"
            }
            ["QUIT"] => "221 Bye\r\n",
            _ => "250 OK\r\n",
        };
        writer.write_all(answer.as_bytes()).await?;
    }
    Ok(())
}
