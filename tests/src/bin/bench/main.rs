//! Measures the built programs. Each figure is printed beside a baseline from the same run.

mod admin;
mod approve;
mod asking;
mod backend;
mod backtest;
mod bare;
mod change_card;
mod evals;
mod fence;
mod figures;
mod fronts;
mod hook;
mod kinds;
mod langgraph;
mod mcp;
#[cfg(target_os = "linux")]
mod page;
mod policy;
#[cfg(target_os = "linux")]
mod previews;
#[cfg(target_os = "linux")]
mod queue;
#[cfg(target_os = "linux")]
mod resident;
mod samples;
#[cfg(target_os = "linux")]
mod screens;
#[cfg(target_os = "linux")]
mod servers;
mod sync;
mod throughput;
#[cfg(target_os = "linux")]
mod window;

use std::num::NonZero;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::time::Instant;
use std::{env, thread};

use clap::{Parser, ValueEnum};
use futures_util::FutureExt;

/// Measures Countersign at full durability, in the folder that TMPDIR names.
#[derive(Parser)]
struct Arguments {
    /// What to measure [default: everything]
    sections: Vec<Section>,
    /// Divide the rounds and the long histories by this, to see quickly that a section runs
    #[arg(long, value_name = "DIVISOR", default_value = "1")]
    shorten: NonZero<usize>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Section {
    /// Approve to effect over HTTP, against the same writes done bare
    Approve,
    /// Durable stagings a second from concurrent agents
    Throughput,
    /// A first sync of 10,000 waiting actions, against fetching their list bare
    Sync,
    /// Each kind of action staged by HTTP, CLI and MCP, then read, edited, decided and undone
    Kinds,
    /// From asking to the answer, approved at once, by HTTP, CLI, hook and MCP
    Asking,
    /// The audit, backup and policy commands
    Admin,
    /// A whole `countersign hook` process, with the gate and without
    Hook,
    /// A read and an approved write through the MCP gate, against the server asked directly
    Mcp,
    /// A 25-row and a 250-row price change, against the backend asked directly, and its card
    Backend,
    /// A draft policy replayed over 10,000 and 100,000 actions
    Backtest,
    /// One decision under 200 rules, and under the default preset
    Policy,
    /// Cleaning and detecting on ordinary text, and on nested input at two sizes
    Fence,
    /// LangGraph's own interrupt and resume, the same through the connector, and a gate's own action
    Langgraph,
    /// A whole `countersign eval run` process
    Evals,
    /// Throughput on SQLite and PostgreSQL, and memory with 1,000 agents waiting
    #[cfg(target_os = "linux")]
    Servers,
    /// Stage to a visible row, and approve to effect, in the real window
    #[cfg(target_os = "linux")]
    Window,
    /// Painting and scrolling small and huge diffs
    #[cfg(target_os = "linux")]
    Previews,
    /// Opening and searching with 10,000 waiting and 100,000 in history
    #[cfg(target_os = "linux")]
    Queue,
    /// Each kind's card, editing, undoing, batches and the other screens
    #[cfg(target_os = "linux")]
    Screens,
    /// Start, memory and idle cost, against an empty window
    #[cfg(target_os = "linux")]
    Resident,
}

#[tokio::main]
async fn main() -> ExitCode {
    let Arguments { sections: chosen, shorten } = Arguments::parse();
    figures::DIVISOR.set(shorten.get()).unwrap();
    println!(
        "{} build, {} cores, files in {}",
        if cfg!(debug_assertions) { "Debug" } else { "Release" },
        thread::available_parallelism().unwrap(),
        env::temp_dir().display()
    );
    let mut failed = Vec::new();
    for &section in if chosen.is_empty() { Section::value_variants() } else { &chosen } {
        let start = Instant::now();
        // A section owns all that it uses, so the next one sees nothing of its failure.
        if AssertUnwindSafe(Box::pin(run(section))).catch_unwind().await.is_err() {
            failed.push(section);
        }
        println!("\n[{section:?} took {} s]", start.elapsed().as_secs());
    }
    if failed.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("These sections failed: {failed:?}");
    ExitCode::FAILURE
}

async fn run(section: Section) {
    match section {
        Section::Approve => approve::run().await,
        Section::Throughput => throughput::run().await,
        Section::Sync => sync::run().await,
        Section::Kinds => kinds::run().await,
        Section::Asking => asking::run().await,
        Section::Admin => admin::run().await,
        Section::Hook => hook::run().await,
        Section::Mcp => mcp::run().await,
        Section::Backend => {
            backend::run().await;
            change_card::run().await;
        }
        Section::Backtest => backtest::run().await,
        Section::Policy => policy::run(),
        Section::Fence => fence::run(),
        Section::Langgraph => langgraph::run().await,
        Section::Evals => evals::run().await,
        #[cfg(target_os = "linux")]
        Section::Servers => servers::run().await,
        #[cfg(target_os = "linux")]
        Section::Window => window::run().await,
        #[cfg(target_os = "linux")]
        Section::Previews => previews::run().await,
        #[cfg(target_os = "linux")]
        Section::Queue => queue::run().await,
        #[cfg(target_os = "linux")]
        Section::Screens => screens::run().await,
        #[cfg(target_os = "linux")]
        Section::Resident => resident::run().await,
    }
}
