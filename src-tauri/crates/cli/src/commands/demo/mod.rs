//! `countersign demo`: the whole loop in a terminal, against a real gate in a temporary folder.

pub mod review;
mod screen;
pub mod throwaway;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use countersign_demo::{Chapter, Story};
use countersign_gate::audit::Log;
use review::Reviewer;
use throwaway::Throwaway;
use tokio::sync::mpsc;

use crate::signals::{self, Stops};
use crate::terminal::keyboard::Keyboard;

/// Play the operator for scripted agents, in this terminal
///
/// It needs no account, model or network. The gate, its key and what the agents change live in a
/// temporary folder, which is removed at the end. With no terminal on standard input, it plays
/// itself.
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum, default_value_t)]
    chapter: Chapter,
}

pub async fn run(Args { chapter }: Args) -> anyhow::Result<ExitCode> {
    let mut stops = Stops::catch()?;
    let throwaway = Throwaway::open().await?;
    let outcome = tokio::select! {
        told = tell(chapter, &throwaway) => told.map(|()| ExitCode::SUCCESS),
        stop = stops.next() => Ok(signals::exit_code(stop as i32).into()),
    };
    throwaway.gate.close().await;
    outcome
}

/// The agents and the reviewer take turns, so that nothing is printed over a question.
async fn tell(chapter: Chapter, throwaway: &Throwaway) -> anyhow::Result<()> {
    let project = throwaway.folder.path().join("acme-shop");
    let story = Story::prepare(chapter, &project, throwaway.signers()).await?;
    let (url, serving) = throwaway.start(|settings| story.grant(settings), story.policy()).await?;
    let mut keyboard = io::stdin().is_terminal().then(Keyboard::default);
    screen::introduction(chapter, &project, keyboard.is_none())?;

    let (speak, mut turns) = mpsc::unbounded_channel();
    // Sending fails only once the demo is over.
    let script = story.play(&url, move |turn| {
        let _ = speak.send(turn);
    });
    let reviews = async {
        let mut reviewer = Reviewer { throwaway, keyboard: keyboard.as_mut() };
        while let Some(turn) = turns.recv().await {
            screen::remarks(&turn)?;
            reviewer.review_oldest().await?;
        }
        Ok(())
    };
    tokio::select! {
        served = serving => served?,
        played = async { tokio::try_join!(script, reviews) } => played.map(drop)?,
    }
    Ok(screen::audit(&Log::open(&throwaway.home, None).await?.verify().await?)?)
}
