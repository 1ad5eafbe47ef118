//! Where a server works on the disk, and the check that keeps it from Countersign's own files.

use std::path::PathBuf;

use countersign_client::protected::{Guard, expand_home};
use countersign_core::{Json, text};

use crate::scope::Scope;
use crate::{Code, Gate, McpServerSettings, Result};

const QUOTED_CHARS: usize = 200;

impl Gate {
    /// Never by default Countersign's home, where the desktop keeps its settings file.
    pub(super) fn working_folder(&self, server: &McpServerSettings) -> PathBuf {
        server.cwd.clone().unwrap_or_else(|| {
            let folder = self.settings_folder();
            let real = folder.canonicalize().unwrap_or_default();
            let is_own = self.0.protected.iter().any(|place| real.starts_with(place));
            if is_own { expand_home("~") } else { folder }
        })
    }

    /// Those that its command line names, without links.
    pub(crate) fn granted_folders(&self, server: &McpServerSettings) -> Vec<PathBuf> {
        let base = self.working_folder(server);
        let words = server.command.iter().skip(1).map(|word| base.join(expand_home(word)));
        words.filter_map(|it| it.canonicalize().ok()).filter(|it| it.is_dir()).collect()
    }
}

impl Scope {
    /// Refuses what would send `server` to Countersign's own files. May block.
    pub(crate) fn keep_out(&self, server: &McpServerSettings, args: &Json) -> Result<()> {
        refuse(self.guard_of(server).named_in(args), "is")
    }

    /// As [`Self::keep_out`], for a call of a tool.
    pub(crate) fn keep_tool_out(
        &self,
        server: &McpServerSettings,
        tool: &str,
        args: &Json,
    ) -> Result<()> {
        self.keep_out(server, args)?;
        // Under another name, nothing in the folder would be protected any longer.
        let moved = args.get("source").and_then(Json::as_str).filter(|_| tool == "move_file");
        refuse(moved.filter(|source| self.guard_of(server).holds(source)), "holds")
    }

    fn guard_of(&self, server: &McpServerSettings) -> Guard {
        let mut bases = self.gate.granted_folders(server);
        if server.url.is_none() {
            bases.extend(self.gate.working_folder(server).canonicalize());
        }
        self.guard(bases)
    }
}

fn refuse(path: Option<&str>, verb: &str) -> Result<()> {
    let Some(path) = path.map(|path| text::clip(path, QUOTED_CHARS)) else { return Ok(()) };
    Err(Code::OutOfScope.because(format!("{path} {verb} Countersign's own data or settings")))
}
