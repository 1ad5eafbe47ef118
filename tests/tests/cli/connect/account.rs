//! An account with the pinned runtimes installed, and nothing else on its `PATH`.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::{env, fs};

use countersign_client::Link;
use countersign_client::home::Home;
use countersign_tests::command::{Ended, run};
use countersign_tests::peers;
use countersign_tests::serve::Sandbox;
use serde_json::Value;
use tokio::process::Command;

pub const CLAUDE: &str = ".claude/settings.json";
pub const CLAUDE_SERVERS: &str = ".claude.json";
pub const CODEX: &str = ".codex/hooks.json";
pub const CODEX_CONFIG: &str = ".codex/config.toml";
pub const GEMINI: &str = ".gemini/settings.json";
pub const SETTINGS: &str = "home/settings.yaml";

pub struct Account(pub Sandbox);

impl Account {
    pub fn new() -> Self {
        let account = Self(Sandbox::default());
        fs::create_dir(account.path("bin")).unwrap();
        for name in ["claude", "codex", "gemini"] {
            symlink(peers::node_bin(name), account.path("bin").join(name)).unwrap();
        }
        let folders = env::var_os("PATH").unwrap();
        let node = env::split_paths(&folders).map(|it| it.join("node")).find(|it| it.is_file());
        symlink(node.unwrap(), account.path("bin/node")).unwrap();
        account
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        Home::at(self.path(name).parent().unwrap()).create().unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "no {old:?} in {}", self.read(name));
        self.write(name, &self.read(name).replace(old, new));
    }

    pub fn link(&self, name: &str) -> Link {
        Link::load(&Home::at(self.0.home()), name).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.0.command(args);
        command.env("PATH", self.path("bin")).current_dir(self.0.workspace());
        command
            .env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.path("bus").display()));
        command
    }

    /// A runtime's own command, which finds Countersign's folder only by what `connect` wrote.
    pub fn runtime(&self, name: &str, args: &[&str]) -> Command {
        let mut command = Command::new(self.path("bin").join(name));
        command.args(args).env_clear().env("PATH", self.path("bin")).env("HOME", self.0.path());
        command.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
        command
            .current_dir(self.0.workspace())
            .stdin(std::process::Stdio::null())
            .kill_on_drop(true);
        command
    }

    pub async fn connect(&self, args: &[&str]) -> Ended {
        run(self.command(&[&["connect", "--yes"], args].concat())).await.with_code(0)
    }
}
