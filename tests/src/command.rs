//! Runs a command to its end and checks how it ended.

use std::borrow::BorrowMut;
use std::process::{Output, Stdio};

use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

use crate::PATIENCE;

#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ended {
    #[track_caller]
    pub fn with_code(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn printing(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} on standard output: {self:#?}");
        self
    }

    #[track_caller]
    pub fn saying(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} on standard error: {self:#?}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

pub fn start(mut command: impl BorrowMut<Command>) -> Child {
    command.borrow_mut().stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub async fn start_with_input(mut command: impl BorrowMut<Command>, input: &str) -> Child {
    let mut child = start(command.borrow_mut().stdin(Stdio::piped()));
    // It may have ended without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes()).await;
    child
}

pub async fn end(child: Child) -> Ended {
    tokio::time::timeout(PATIENCE, child.wait_with_output()).await.unwrap().unwrap().into()
}

pub async fn run(command: impl BorrowMut<Command>) -> Ended {
    end(start(command)).await
}

pub async fn run_with_input(command: impl BorrowMut<Command>, input: &str) -> Ended {
    end(start_with_input(command, input).await).await
}
