//! A wall clock that a test can move, for only the programs that it starts under libfaketime.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

pub struct Clock(TempDir);

impl Default for Clock {
    fn default() -> Self {
        let clock = Self(TempDir::new().unwrap());
        clock.set_ahead(0);
        clock
    }
}

impl Clock {
    /// Timers keep their own pace, as they do through sleep or a change of the time.
    pub fn variables(&self) -> [(&'static str, String); 6] {
        [
            ("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1".into()),
            ("FAKETIME_TIMESTAMP_FILE", self.0.path().join("offset").display().to_string()),
            ("FAKETIME_NO_CACHE", "1".into()),
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1".into()),
            ("FAKETIME_DISABLE_SHM", "1".into()),
            ("NO_FAKE_STAT", "1".into()),
        ]
    }

    pub fn set_ahead(&self, minutes: u32) {
        let next = self.0.path().join("next");
        fs::write(&next, format!("+{minutes}m")).unwrap();
        fs::rename(next, self.0.path().join("offset")).unwrap();
    }

    /// Stops the process, and wakes it with the clock this far ahead.
    pub fn sleep(&self, process: u32, minutes: u32) {
        let pid = Pid::from_raw(process.cast_signed()).unwrap();
        kill_process(pid, Signal::STOP).unwrap();
        self.set_ahead(minutes);
        kill_process(pid, Signal::CONT).unwrap();
    }
}
