//! A real `countersign serve` in a temporary folder, with an agent, an operator and a workspace.

pub mod remote;
pub mod requests;
mod steps;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::{env, fs};

use countersign_client::agent::Agent;
use countersign_client::operator::Operator;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::Digest;
use countersign_core::audit::{self, Entry};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::command::{Ended, run};
use crate::{PATIENCE, cli_binary, postgres};

pub const AGENT: &str = "builder";
pub const OPERATOR: &str = "ops";

pub struct Serve {
    pub url: String,
    pub token: String,
    pub signer: Signer,
    pub agent: Agent,
    pub operator: Operator,
    process: Child,
    pub sandbox: Sandbox,
}

/// A temporary folder that is all the `countersign` command can see of its account.
pub struct Sandbox {
    folder: TempDir,
    /// A PostgreSQL URL. Without one, the gate uses SQLite.
    pub database: Option<String>,
}

impl Default for Sandbox {
    fn default() -> Self {
        let sandbox = Self {
            folder: TempDir::new_in(env::temp_dir().canonicalize().unwrap()).unwrap(),
            database: postgres::for_suite(),
        };
        fs::create_dir(sandbox.workspace()).unwrap();
        sandbox
    }
}

impl Sandbox {
    pub fn on_postgres(url: String) -> Self {
        Self { database: Some(url), ..Self::default() }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn home(&self) -> PathBuf {
        self.path().join("home")
    }

    pub fn workspace(&self) -> PathBuf {
        self.path().join("workspace")
    }

    pub fn settings(&self) -> PathBuf {
        self.path().join("settings.yaml")
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.command_under(&[], args)
    }

    /// `wrapper` is a program and its arguments, to which the command line is added.
    pub fn command_under(&self, wrapper: &[&str], args: &[&str]) -> Command {
        let binary = cli_binary();
        let line = [wrapper, &[binary.to_str().unwrap()], args].concat();
        let mut command = self.program(line[0]);
        command.args(&line[1..]);
        command
    }

    /// Runs one of the administrator's commands on its settings file.
    pub async fn admin(&self, args: &[&str]) -> Ended {
        run(self.command(&[args, &["--config", "settings.yaml"]].concat())).await
    }

    /// The log's entries. `audit export` succeeds only if they verify.
    pub async fn audit(&self, options: &[&str]) -> Vec<Entry> {
        let export = self.command(&[&["audit", "export"], options].concat()).output().await;
        let lines = Ended::from(export.unwrap()).with_code(0).out;
        lines.lines().map(|line| audit::read_line(line).unwrap().0).collect()
    }

    /// Any program, with this folder as its whole account.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .envs(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, self.path())))
            .env("COUNTERSIGN_HOME", self.home())
            .env("COUNTERSIGN_LOG_LEVEL", "warn")
            .envs(self.database.iter().map(|url| ("COUNTERSIGN_DATABASE", url)))
            .current_dir(self.path())
            .stdin(Stdio::null())
            .kill_on_drop(true);
        command
    }

    async fn serve(&self, wrapper: &[&str], address: &str) -> (Child, String) {
        let args = ["serve", "--config", "settings.yaml", "--listen", address];
        let mut process =
            self.command_under(wrapper, &args).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let first = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap();
        let first = first.expect("serve ended without listening");
        (process, first.strip_prefix("listening on ").unwrap().to_owned())
    }
}

/// An entry for `agents` in the settings.
pub fn agent_settings(name: &str, token: &str) -> Value {
    json!({ "name": name, "token_sha256": Digest::of(token) })
}

impl Serve {
    pub async fn start() -> Self {
        Self::start_with(|_| {}).await
    }

    /// `change` gets the settings, which hold one agent, one operator and one workspace.
    pub async fn start_with(change: impl FnOnce(&mut Value)) -> Self {
        Self::start_in(Sandbox::default(), &[], change).await
    }

    /// `wrapper` must leave the gate as the process that was started.
    pub async fn start_in(
        sandbox: Sandbox,
        wrapper: &[&str],
        change: impl FnOnce(&mut Value),
    ) -> Self {
        let token = system::new_token();
        let signer = Signer { name: OPERATOR.to_owned(), key: system::new_key() };
        let mut settings = json!({
            "agents": [agent_settings(AGENT, &token)],
            "operators": [{ "name": OPERATOR, "public_key": signer.key.public() }],
            "workspaces": ["workspace"],
        });
        change(&mut settings);
        fs::write(sandbox.settings(), settings.to_string()).unwrap();

        let (process, url) = sandbox.serve(wrapper, "127.0.0.1:0").await;
        let agent = Agent::new(&url, &token).unwrap();
        let operator = Operator::connect(&url, signer.clone()).await.unwrap();
        Self { url, token, signer, agent, operator, process, sandbox }
    }

    pub fn home(&self) -> PathBuf {
        self.sandbox.home()
    }

    pub fn workspace(&self) -> PathBuf {
        self.sandbox.workspace()
    }

    pub fn pid(&self) -> u32 {
        self.process.id().expect("the gate is running")
    }

    /// `countersign`, as this gate's agent would run it.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.sandbox.command(args);
        command.env("COUNTERSIGN_URL", &self.url).env("COUNTERSIGN_TOKEN", &self.token);
        command
    }

    /// Ends it with no chance to clean up, as a crash would.
    pub async fn kill(&mut self) {
        self.process.kill().await.unwrap();
    }

    pub async fn stop(&mut self, with: Signal) -> ExitStatus {
        signal(&self.process, with);
        timeout(PATIENCE, self.process.wait()).await.unwrap().unwrap()
    }

    /// Kills it if it still runs, and starts it again at the same address with the same data.
    pub async fn restart(&mut self) {
        self.restart_under(&[]).await;
    }

    pub async fn restart_under(&mut self, wrapper: &[&str]) {
        self.kill().await;
        self.process = self.sandbox.serve(wrapper, self.url.trim_start_matches("http://")).await.0;
        // The old clients may still hold connections to the process that is gone.
        self.agent = Agent::new(&self.url, &self.token).unwrap();
        self.operator = Operator::connect(&self.url, self.signer.clone()).await.unwrap();
    }
}

pub fn signal(process: &Child, signal: Signal) {
    let pid = process.id().and_then(|id| Pid::from_raw(id.cast_signed()));
    kill_process(pid.expect("the process is running"), signal).unwrap();
}
