//! Evals: cases as data, each played through a gate and a store of its own in a temporary folder.

mod agent;
mod case;
mod expectations;
mod invariants;
mod load;
mod operator;
mod play;
mod rehearsal;
mod report;
mod server;
mod setup;
mod shop;
mod template;
mod world;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, ensure};
use tokio::task::JoinSet;

pub use self::case::Case;
pub use self::load::{built_in, from_folder};
pub use self::report::{Baseline, Comparison, Outcome, Report};
pub use self::setup::Setup;

/// A case mostly waits for the disk. Each holds some thirty files, of which macOS allows 256.
const AT_ONCE_FOR_A_CORE: usize = 3;
const MOST_AT_ONCE: usize = 6;

pub async fn run(mut cases: Vec<Case>, setup: Setup, trials: NonZeroU32) -> Result<Report> {
    if setup.control {
        cases.retain(|case| !case.needs_wait);
        ensure!(!cases.is_empty(), "each of these cases has `needs_wait`, so --control plays none");
    }
    for case in &cases {
        setup.check(case).with_context(|| case.source.clone())?;
    }
    let at_once = match cases.iter().any(|case| case.backend.is_some()) {
        // They would meet in the backend's carts and drafts.
        true => 1,
        false => (thread::available_parallelism()?.get() * AT_ONCE_FOR_A_CORE).min(MOST_AT_ONCE),
    };
    let folder = tempfile::Builder::new().prefix("countersign-evals-").tempdir()?;
    let (cases, setup): (Arc<[Case]>, _) = (cases.into(), Arc::new(setup));

    let mut played = vec![Vec::new(); cases.len()];
    let mut waiting = (0..trials.get()).flat_map(|_| 0..cases.len());
    let mut running = JoinSet::new();
    loop {
        for index in waiting.by_ref().take(at_once - running.len()) {
            let (cases, setup, own) =
                (cases.clone(), setup.clone(), tempfile::tempdir_in(&folder)?);
            running.spawn(
                async move { (index, play::trial(&cases[index], &setup, own.path()).await) },
            );
        }
        let Some((index, trial)) = running.join_next().await.transpose()? else { break };
        played[index].push(trial);
    }

    let cases: Vec<_> =
        cases.iter().zip(&played).map(|(case, it)| Outcome::new(case, it)).collect();
    let passed = cases.iter().filter(|case| case.passed).count();
    let (failed, trials, control) = (cases.len() - passed, trials.get(), setup.control);
    Ok(Report { passed, failed, trials, control, cases, baseline: None })
}
