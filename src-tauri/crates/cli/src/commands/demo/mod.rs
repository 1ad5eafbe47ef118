//! `countersign demo`: the whole loop in a terminal, against a real gate in a temporary folder.

mod review;
mod screen;

use std::io::{self, IsTerminal};
use std::net::Ipv4Addr;
use std::path::Path;
use std::process::ExitCode;

use countersign_client::agent::Agent;
use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_demo::AGENT_NAME;
use countersign_gate::audit::Log;
use countersign_gate::http::{self, Routes};
use countersign_gate::{AgentSettings, Gate, OperatorSettings, Options, Settings, Source};
use review::Reviewer;
use tokio::sync::mpsc;

use crate::signals::{self, Stops};

/// Play the operator for a scripted agent, in this terminal
///
/// It needs no account, model or network. The gate, its key and the agent's project live in a
/// temporary folder, which is removed at the end. With no terminal on standard input, it plays
/// itself.
#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args) -> anyhow::Result<ExitCode> {
    let mut stops = Stops::catch()?;
    let folder = tempfile::Builder::new().prefix("countersign-demo-").tempdir()?;
    let home = Home::at(folder.path().join("home"));
    let project = folder.path().join("acme-shop");
    countersign_demo::prepare(&project)?;

    let signer = Signer { name: "you".to_owned(), key: system::new_key() };
    let operator = OperatorSettings { name: signer.name.clone(), public_key: signer.key.public() };
    let token = system::new_token();
    let gate = Gate::open(Options::new(home.clone(), Source::Signed(operator.clone()))).await?;
    let settings = Settings {
        agents: vec![AgentSettings::new(AGENT_NAME, &token)],
        operators: vec![operator],
        workspaces: vec![project.clone()],
        ..Settings::default()
    };
    gate.save_settings(settings, &signer).await?;

    let reviewer = Reviewer { gate: &gate, signer, plays_itself: !io::stdin().is_terminal() };
    let story = async {
        screen::introduction(&project, reviewer.plays_itself)?;
        converse(&reviewer, &token, &project).await?;
        screen::audit(&Log::open(&home, None).await?.verify().await?)?;
        Ok(ExitCode::SUCCESS)
    };
    let outcome = tokio::select! {
        outcome = story => outcome,
        stop = stops.next() => Ok(signals::exit_code(stop as i32).into()),
    };
    gate.close().await;
    outcome
}

/// The agent and the reviewer take turns, so that nothing is printed over a question.
async fn converse(reviewer: &Reviewer<'_>, token: &str, project: &Path) -> anyhow::Result<()> {
    let listener = http::bind((Ipv4Addr::LOCALHOST, 0).into()).await?;
    let agent = Agent::new(&format!("http://{}", listener.local_addr()?), token)?;
    let serving =
        http::serve(reviewer.gate.clone(), listener, Routes::Agent, std::future::pending());

    let (speak, mut remarks) = mpsc::unbounded_channel();
    // Sending fails only once the demo is over.
    let script = countersign_demo::run(agent, project.to_owned(), move |remark| {
        let _ = speak.send(remark);
    });
    let reviews = async {
        while let Some(remark) = remarks.recv().await {
            screen::remark(&remark)?;
            reviewer.review_oldest().await?;
        }
        Ok(())
    };
    tokio::select! {
        served = serving => Ok(served?),
        played = async { tokio::try_join!(script, reviews) } => played.map(drop),
    }
}
