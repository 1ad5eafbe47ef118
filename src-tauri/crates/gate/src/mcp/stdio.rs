//! A server that is a program: its process group, and its pipes as a transport.

use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use countersign_core::text;
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::wire::{MAX_MESSAGE_BYTES, Wire};

/// For a server to end by itself once its input is closed, and for its pipes to drain.
const GRACE: Duration = Duration::from_secs(1);
const KEPT_ERROR_BYTES: usize = 16 * 1024;
const QUOTED_CHARS: usize = 300;

/// Dropping it ends the process group.
pub struct Pipes {
    wire: Arc<Wire>,
    outgoing: mpsc::UnboundedSender<String>,
    incoming: mpsc::Receiver<ServerJsonRpcMessage>,
}

/// `ended` is told why it ended. The gate's closing waits for `closing` to be dropped.
pub fn start(
    mut command: CommandWrap,
    wire: Arc<Wire>,
    ended: watch::Sender<Option<String>>,
    closing: watch::Receiver<bool>,
) -> io::Result<Pipes> {
    command.command_mut().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn()?;
    let (outgoing, to_write) = mpsc::unbounded_channel();
    let (read, incoming) = mpsc::channel(64);
    let pipes = Pipes { wire: wire.clone(), outgoing, incoming };
    tokio::spawn(async move {
        let mut closing = closing;
        let why = supervise(child, &wire, to_write, &read, &mut closing).await;
        ended.send_replace(Some(why));
    });
    Ok(pipes)
}

async fn supervise(
    mut child: Box<dyn ChildWrapper>,
    wire: &Wire,
    to_write: mpsc::UnboundedReceiver<String>,
    read: &mpsc::Sender<ServerJsonRpcMessage>,
    closing: &mut watch::Receiver<bool>,
) -> String {
    let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
    let (Some(stdin), Some(stdout), Some(stderr)) = pipes else { unreachable!("all are piped") };
    let errors = tokio::spawn(last_bytes(stderr));
    let mut reading = std::pin::pin!(futures_util::future::maybe_done(hear(stdout, wire, read)));
    tokio::select! {
        () = reading.as_mut() => {}
        () = speak(stdin, to_write) => {}
        _ = child.inner_mut().wait() => {}
        _ = closing.wait_for(|closing| *closing) => {}
    }
    let status = timeout(GRACE, child.inner_mut().wait()).await;
    let _ = child.start_kill();
    let _ = timeout(GRACE, async { tokio::join!(reading.as_mut(), child.wait()) }).await;

    let what = match (reading.take_output().flatten(), status) {
        (Some(fault), _) => fault,
        (None, Ok(Ok(status))) => format!("its program ended ({status})"),
        (None, _) => "its program was stopped".into(),
    };
    let said = timeout(GRACE, errors).await.ok().and_then(Result::ok).unwrap_or_default();
    let said = match String::from_utf8_lossy(&said) {
        cut if said.len() >= KEPT_ERROR_BYTES => wire.redactor.clean_end(&cut),
        whole => wire.redactor.clean(&whole),
    };
    // The last line of a stack trace is seldom the one that names the cause.
    let mut lines = said.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    match lines.clone().find(|line| line.contains("Error:")).or_else(|| lines.next()) {
        Some(line) => format!("{what}: {}", text::one_line(&text::clip(line, QUOTED_CHARS))),
        None => what,
    }
}

async fn speak(mut stdin: ChildStdin, mut lines: mpsc::UnboundedReceiver<String>) {
    while let Some(line) = lines.recv().await
        && stdin.write_all(line.as_bytes()).await.is_ok()
    {}
}

/// Gives the server's fault, if that ended the reading. Lines that are no messages are skipped.
async fn hear(
    stdout: ChildStdout,
    wire: &Wire,
    read: &mpsc::Sender<ServerJsonRpcMessage>,
) -> Option<String> {
    let mut stdout = BufReader::with_capacity(64 * 1024, stdout);
    loop {
        let (mut line, limit) = (Vec::new(), MAX_MESSAGE_BYTES as u64 + 1);
        match (&mut stdout).take(limit).read_until(b'\n', &mut line).await.ok()? {
            0 => return None,
            1..=MAX_MESSAGE_BYTES => {}
            _ => return Some("it sent a message of more than 32 MiB".into()),
        }
        if let Some(message) = wire.read(&line).and_then(|it| serde_json::from_str(&it).ok()) {
            read.send(message).await.ok()?;
        }
    }
}

async fn last_bytes(mut stderr: ChildStderr) -> Vec<u8> {
    let mut kept = Vec::with_capacity(2 * KEPT_ERROR_BYTES);
    while let Ok(1..) = stderr.read_buf(&mut kept).await {
        kept.drain(..kept.len().saturating_sub(KEPT_ERROR_BYTES));
    }
    kept
}

impl Transport<RoleClient> for Pipes {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let line = (!self.outgoing.is_closed()).then(|| self.wire.write(&message)).flatten();
        let queued = line.and_then(|line| self.outgoing.send(line + "\n").ok());
        std::future::ready(queued.ok_or_else(|| io::ErrorKind::BrokenPipe.into()))
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
