//! A way to the shared server that one test can break without troubling the others.

use std::sync::{Arc, Mutex};

use tokio::io::{AsyncReadExt, AsyncWriteExt, copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

use super::LangGraph;
use crate::ports::free_address;

pub struct Relay {
    pub url: String,
    server: String,
    fault: Arc<Mutex<Option<Fault>>>,
    task: Option<JoinHandle<()>>,
}

/// What befalls the next request for a run.
#[derive(Clone, Copy)]
enum Fault {
    RequestLost,
    AnswerLost,
    Conflict,
}

impl Relay {
    pub async fn to(server: &LangGraph) -> Self {
        let (url, server) = (format!("http://{}", free_address()), server.url.clone());
        let mut relay = Self { url, server, fault: Arc::default(), task: None };
        relay.mend().await;
        relay
    }

    /// As if the server had died.
    pub async fn cut(&mut self) {
        let task = self.task.take().expect("it is not cut yet");
        task.abort();
        let _ = task.await;
    }

    pub async fn mend(&mut self) {
        let listener = TcpListener::bind(self.url.trim_start_matches("http://")).await.unwrap();
        let server = self.server.trim_start_matches("http://").to_owned();
        let fault = self.fault.clone();
        self.task = Some(tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                connections.spawn(carry(client, server.clone(), fault.clone()));
            }
        }));
    }

    pub fn lose_next_resume(&self) {
        *self.fault.lock().unwrap() = Some(Fault::RequestLost);
    }

    pub fn lose_answer_to_next_resume(&self) {
        *self.fault.lock().unwrap() = Some(Fault::AnswerLost);
    }

    /// As the server does when another client's run has just begun.
    pub fn refuse_next_resume(&self) {
        *self.fault.lock().unwrap() = Some(Fault::Conflict);
    }
}

async fn carry(
    mut client: TcpStream,
    server: String,
    fault: Arc<Mutex<Option<Fault>>>,
) -> std::io::Result<()> {
    // The gate sends each resume on a new connection, so the first line tells.
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        line.push(client.read_u8().await?);
    }
    let is_resume = line.starts_with(b"POST ") && line.ends_with(b"/runs HTTP/1.1\r\n");
    let fault = fault.lock().unwrap().take_if(|_| is_resume);
    match fault {
        Some(Fault::RequestLost) => return Ok(()),
        Some(Fault::Conflict) => {
            client.write_all(b"HTTP/1.1 409 Conflict\r\ncontent-length: 4\r\n\r\nbusy").await?;
            return copy(&mut client, &mut sink()).await.map(drop);
        }
        Some(Fault::AnswerLost) | None => {}
    }
    let mut server = TcpStream::connect(server).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    server.write_all(&line).await?;
    if fault.is_none() {
        return tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop);
    }
    let (mut answer, mut request) = server.split();
    tokio::select! {
        sent = copy(&mut client, &mut request) => sent.map(drop),
        answered = answer.read_u8() => answered.map(drop),
    }
}
