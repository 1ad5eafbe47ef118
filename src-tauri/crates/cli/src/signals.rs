//! Requests to stop: Ctrl-C, and on Unix `SIGTERM`.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

/// Each has the number of its signal.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Interrupt = 2,
    #[cfg(unix)]
    Terminate = 15,
}

/// From when this is made, these signals no longer end the process, and none is missed.
pub struct Stops {
    #[cfg(unix)]
    interrupt: Signal,
    #[cfg(unix)]
    terminate: Signal,
    #[cfg(windows)]
    interrupt: tokio::signal::windows::CtrlC,
}

#[cfg(unix)]
impl Stops {
    pub fn catch() -> io::Result<Self> {
        Ok(Self {
            interrupt: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
        })
    }

    pub async fn next(&mut self) -> Stop {
        tokio::select! {
            _ = self.interrupt.recv() => Stop::Interrupt,
            _ = self.terminate.recv() => Stop::Terminate,
        }
    }
}

#[cfg(windows)]
impl Stops {
    pub fn catch() -> io::Result<Self> {
        Ok(Self { interrupt: tokio::signal::windows::ctrl_c()? })
    }

    pub async fn next(&mut self) -> Stop {
        self.interrupt.recv().await;
        Stop::Interrupt
    }
}

/// The exit code that shells give a program that this signal ended.
pub fn exit_code(signal: i32) -> u8 {
    (128 + signal) as u8
}
