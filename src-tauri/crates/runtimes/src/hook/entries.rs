//! The entries in a runtime's settings that call the hook.

use std::path::Path;

use serde_json::{Value, json};

use super::dialect;
use crate::Runtime;

/// How long a runtime lets the hook wait for a person. The hook's own deadline is shorter.
pub const WAIT_SECONDS: u64 = 24 * 60 * 60;
pub const REPORT_SECONDS: u64 = 30;

/// An event's name, and what the runtime's settings hold for it.
pub type Entry = (&'static str, Value);

/// The hook's command, for a runtime that starts it directly and for one that uses a shell.
pub struct Invocation {
    pub program: String,
    pub args: [&'static str; 2],
    pub line: String,
}

impl Runtime {
    /// For each event, one matcher group to add to that event's list under `hooks`.
    pub fn hook_entries(self, program: &Path) -> Vec<Entry> {
        let (program, args) = (program.to_string_lossy().into_owned(), ["hook", self.into()]);
        let quoted = shlex::try_quote(&program).expect("a path holds no NUL");
        let line = format!("{quoted} {}", args.join(" "));
        let handlers = dialect::of(self).handlers(&Invocation { program, args, line });
        let group = |(event, handler): Entry| (event, json!({"matcher": "*", "hooks": [handler]}));
        handlers.into_iter().map(group).collect()
    }
}
