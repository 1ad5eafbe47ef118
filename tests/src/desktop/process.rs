//! A child process that cannot outlive the test that started it.

use std::io::Write;
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::wait_for;

const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(5);

pub struct Process(Child);

impl Process {
    pub(super) fn start(command: &mut Command) -> Self {
        let child = command.spawn();
        Self(
            child.unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program())),
        )
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// Writes the whole of its piped standard input.
    pub(super) fn feed(&mut self, input: &str) {
        self.0.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.0.try_wait(), Ok(None))
    }

    pub async fn exit_code(&mut self) -> Option<i32> {
        wait_for("a process to end", async || self.0.try_wait().unwrap()).await.code()
    }

    /// Ends it with no chance to clean up, as a crash would.
    pub(super) fn kill(&mut self) {
        // Either fails only if it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Drop for Process {
    /// Asks first, so that the X server removes its socket.
    fn drop(&mut self) {
        let asked = Instant::now();
        if self.is_running() && kill_process(Pid::from_child(&self.0), Signal::TERM).is_ok() {
            while self.is_running() && asked.elapsed() < TIME_TO_CLEAN_UP {
                thread::sleep(Duration::from_millis(5));
            }
        }
        self.kill();
    }
}
