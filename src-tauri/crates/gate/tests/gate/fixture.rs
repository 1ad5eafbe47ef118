use std::fs;
use std::path::PathBuf;

use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::api::StageRequest;
use countersign_core::audit::{self, Record};
use countersign_core::mark::{Decision, Subject};
use countersign_core::{Action, Json};
use countersign_gate::{AgentSettings, Gate, OperatorSettings, Options, Result, Settings, Source};
use countersign_tests::postgres;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const AGENT: &str = "builder";

/// A desktop's gate with one agent and one workspace, `site`, beside a folder `outside`.
pub struct Fixture {
    pub gate: Gate,
    pub signer: Signer,
    /// A PostgreSQL URL, when the suite runs on that.
    pub database: Option<String>,
    root: TempDir,
}

impl Fixture {
    pub async fn new() -> Self {
        Self::on(postgres::for_suite()).await
    }

    pub async fn on(database: Option<String>) -> Self {
        let root = tempfile::tempdir_in(std::env::temp_dir().canonicalize().unwrap()).unwrap();
        for folder in ["site", "outside"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        let signer = Signer { name: "ops".into(), key: system::new_key() };
        let gate = open(root.path().join("home"), &signer, database.clone()).await.unwrap();
        let fixture = Self { gate, signer, database, root };
        let site = fixture.at("site");
        fixture
            .configure(|settings| {
                settings.agents.push(AgentSettings::new(AGENT, "token"));
                settings.workspaces.push(site);
            })
            .await;
        fixture
    }

    pub async fn configure(&self, change: impl FnOnce(&mut Settings)) {
        self.gate.edit_settings(&self.signer, change).await.unwrap();
    }

    pub async fn reopen(&mut self) -> Result<()> {
        self.gate.close().await;
        self.gate = open(self.at("home"), &self.signer, self.database.clone()).await?;
        Ok(())
    }

    pub fn at(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.at(path)).ok()
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.at(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        // On PostgreSQL the gate marks each workspace.
        names.retain(|name| name != ".countersign-workspace");
        names.sort();
        names
    }

    pub async fn stage(&self, kind: &str, args: Value) -> Result<Action> {
        self.gate.stage(AGENT, StageRequest::new(kind, Json::of(&args)), None).await
    }

    pub async fn stage_write(&self, path: &str, content: &str) -> Result<Action> {
        self.stage("file.write", json!({"path": self.at(path), "content": content})).await
    }

    pub fn mark(&self, action: &Action, decision: Decision) -> String {
        let subject = Subject { gate: &self.gate.info().id, action: &action.id, hash: action.hash };
        self.signer.mark(subject, decision, None)
    }

    pub async fn try_approve(&self, action: &Action) -> Result<Action> {
        let reply = self.gate.decide(&action.id, &self.mark(action, Decision::Approve)).await;
        reply.map(|reply| reply.action)
    }

    pub async fn approve(&self, action: &Action) -> Action {
        self.try_approve(action).await.unwrap()
    }

    pub async fn now(&self, action: &Action) -> Action {
        self.gate.action(&action.id).await.unwrap()
    }

    /// What the log says of the action after its staging. A timeline has only its steps.
    pub async fn records(&self, action: &Action) -> Vec<Record> {
        let mut log = Vec::new();
        self.gate.log().export(&mut log).await.unwrap();
        let lines = str::from_utf8(&log).unwrap().lines();
        let records = lines.map(|line| audit::read_line(line).unwrap().0.record);
        records.filter(|record| record.action.as_ref() == Some(&action.id)).skip(1).collect()
    }

    pub async fn events(&self, action: &Action) -> Vec<String> {
        self.records(action).await.into_iter().map(|record| record.event).collect()
    }

    /// Changes the database behind the gate's back.
    pub async fn tamper(&self, sql: &str) {
        use sqlx::{ConnectOptions, Connection};

        if let Some(url) = &self.database {
            return drop(postgres::sql(url, sql));
        }
        let options = sqlx::sqlite::SqliteConnectOptions::new().filename(self.at("home/gate.db"));
        let mut connection = options.connect().await.unwrap();
        sqlx::raw_sql(sqlx::AssertSqlSafe(sql.to_owned())).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    }
}

pub async fn open(home: PathBuf, signer: &Signer, database: Option<String>) -> Result<Gate> {
    let operator = OperatorSettings { name: signer.name.clone(), public_key: signer.key.public() };
    Gate::open(Options { database, ..Options::new(Home::at(home), Source::Signed(operator)) }).await
}
