//! Requests to stop: Ctrl-C, and `SIGTERM` or a console that closes.

use std::io;

use countersign_client::platform::{Interrupts, Terminations, interrupts, terminations};

/// Each has the number of its signal.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Interrupt = 2,
    Terminate = 15,
}

/// From when this is made, these signals no longer end the process, and none is missed.
pub struct Stops {
    interrupt: Interrupts,
    terminate: Terminations,
}

impl Stops {
    pub fn catch() -> io::Result<Self> {
        Ok(Self { interrupt: interrupts()?, terminate: terminations()? })
    }

    pub async fn next(&mut self) -> Stop {
        tokio::select! {
            _ = self.interrupt.recv() => Stop::Interrupt,
            _ = self.terminate.recv() => Stop::Terminate,
        }
    }
}

/// The exit code that shells give a program that this signal ended.
pub fn exit_code(signal: i32) -> u8 {
    (128 + signal) as u8
}
