//! `countersign demo`: the whole loop in a terminal, against a real gate in a temporary folder.

mod review;
mod screen;

use std::io::{self, IsTerminal};
use std::net::Ipv4Addr;
use std::process::ExitCode;

use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_demo::{POLICY, Story};
use countersign_gate::audit::Log;
use countersign_gate::http::{self, Routes};
use countersign_gate::{Gate, OperatorSettings, Options, Settings, Source};
use review::Reviewer;
use tokio::sync::mpsc;

use crate::signals::{self, Stops};

/// Play the operator for two scripted agents, in this terminal
///
/// It needs no account, model or network. The gate, its key and the agents' project live in a
/// temporary folder, which is removed at the end. With no terminal on standard input, it plays
/// itself.
#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args) -> anyhow::Result<ExitCode> {
    let mut stops = Stops::catch()?;
    let folder = tempfile::Builder::new().prefix("countersign-demo-").tempdir()?;
    let home = Home::at(folder.path().join("home"));
    let project = folder.path().join("acme-shop");
    let story = Story::prepare(&project).await?;

    let signer = Signer { name: "you".to_owned(), key: system::new_key() };
    let operator = OperatorSettings { name: signer.name.clone(), public_key: signer.key.public() };
    let gate = Gate::open(Options::new(home.clone(), Source::Signed(operator.clone()))).await?;
    let mut settings = Settings { operators: vec![operator], ..Settings::default() };
    story.grant(&mut settings);
    gate.edit_settings(&signer, |empty| *empty = settings).await?;
    gate.save_policy(&signer, POLICY.into()).await?;

    let reviewer = Reviewer { gate: &gate, signer, plays_itself: !io::stdin().is_terminal() };
    let telling = async {
        screen::introduction(&project, reviewer.plays_itself)?;
        converse(&reviewer, &story).await?;
        screen::audit(&Log::open(&home, None).await?.verify().await?)?;
        Ok(ExitCode::SUCCESS)
    };
    let outcome = tokio::select! {
        outcome = telling => outcome,
        stop = stops.next() => Ok(signals::exit_code(stop as i32).into()),
    };
    gate.close().await;
    outcome
}

/// The agents and the reviewer take turns, so that nothing is printed over a question.
async fn converse(reviewer: &Reviewer<'_>, story: &Story) -> anyhow::Result<()> {
    let listener = http::bind((Ipv4Addr::LOCALHOST, 0).into()).await?;
    let url = format!("http://{}", listener.local_addr()?);
    let serving =
        http::serve(reviewer.gate.clone(), listener, Routes::Agent, std::future::pending());

    let (speak, mut turns) = mpsc::unbounded_channel();
    // Sending fails only once the demo is over.
    let script = story.play(&url, move |turn| {
        let _ = speak.send(turn);
    });
    let reviews = async {
        while let Some(turn) = turns.recv().await {
            screen::remarks(&turn)?;
            reviewer.review_oldest().await?;
        }
        Ok(())
    };
    tokio::select! {
        served = serving => Ok(served?),
        played = async { tokio::try_join!(script, reviews) } => played.map(drop),
    }
}
