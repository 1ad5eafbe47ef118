//! A gate under load is killed again and again, and what it says is held against what its targets
//! counted. `scripts/prove crash` is the long form.

mod disk;
mod job;
mod load;
mod targets;
mod verdict;

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::{knob, wait_until};
use fastrand::Rng;
use serde_json::json;
use tokio::time::sleep;

use self::job::{Kind, TRUSTED};
use self::load::Load;
use self::targets::Targets;
use crate::support::{age_temporary_files, temporary_files};

/// It goes on past the number asked for until each kind has been cut off, but not for ever.
const SPARE_KILLS: u64 = 300;

#[tokio::test]
async fn no_kill_repeats_loses_or_invents_an_effect() {
    let (wanted, seed) = (knob("KILLS").unwrap_or(10), knob("SEED").unwrap_or(1));
    println!("seed {seed}");
    let (mut rng, sandbox) = (Rng::with_seed(seed), Sandbox::default());
    let targets = Targets::start(&sandbox.workspace()).await;
    let variables = targets.variables();
    let wrapper = Vec::from_iter(["env"].into_iter().chain(variables.iter().map(String::as_str)));
    let when = format!("session == '{TRUSTED}'");
    let policy = json!({"rules": [{"id": "trusted", "effect": "allow", "when": when}]});
    fs::write(sandbox.path().join("policy.yaml"), policy.to_string()).unwrap();
    let mut serve = Serve::start_in(sandbox, &wrapper, |settings| {
        targets.add_to(settings);
        settings["policy"] = "policy.yaml".into();
        settings["agents"][0]["max_waiting"] = 100_000.into();
    })
    .await;
    let pinned = serve.operator.gate().public_key;

    let load = Load::new(rng.fork(), serve.workspace());
    let (mut kills, mut early_kills, mut start_up) = (0, 0, Duration::ZERO);
    while kills < wanted || !Kind::ALL.iter().all(|kind| load.has_cut_off(*kind)) {
        assert!(kills < wanted + SPARE_KILLS, "the kills do not land in every kind of effect");
        kills += 1;
        let (work, goal) = (load.until_killed(&serve), load.answers() + rng.u64(1..40));
        let strike = async {
            if kills.is_multiple_of(10) {
                // The moment between two renames of a patch is too short to be hit by chance.
                targets.disk.kill_at_next_patch(serve.pid()).await;
            } else {
                // Counted in answers, so that a slow machine gets as far as a fast one.
                wait_until("the load", async || load.answers() >= goal).await;
                sleep(Duration::from_millis(rng.u64(0..20))).await;
            }
            serve.kill().await;
        };
        tokio::join!(work, strike);
        if kills.is_multiple_of(4) {
            kill_while_starting(&serve, &wrapper, start_up.mul_f64(rng.f64())).await;
            early_kills += 1;
        }
        let began = Instant::now();
        serve.restart_under(&wrapper).await;
        start_up = began.elapsed();
    }
    let jobs = load.finish(&serve).await;
    println!("{kills} kills under load, {early_kills} more during start-up");

    let record = verdict::Record::read(&serve, pinned).await;
    let counts = targets.counts().await;
    verdict::print_table(&jobs, &counts);
    assert_eq!(record.faults(&jobs, &counts), [""; 0]);
    assert_eq!(temporary_files(&serve.workspace()), [""; 0]);
    let left = age_temporary_files(&serve.home());
    println!("{} unfinished files in the home folder", left.len());
    serve.restart_under(&wrapper).await;
    assert!(left.iter().all(|name| !serve.home().join(name).exists()));

    // The control: deliveries that the gate never made must be found.
    for kind in [Kind::Write, Kind::Http] {
        let job = jobs.iter().find(|job| job.kind == kind).unwrap();
        targets.deliver_twice(job).await;
        let faults = record.faults(&jobs, &targets.counts().await);
        assert!(faults.contains(&format!("{}: it took effect twice", job.name)), "{faults:?}");
    }
}

/// So that recovery is cut off too.
async fn kill_while_starting(serve: &Serve, wrapper: &[&str], after: Duration) {
    let args = ["serve", "--config", "settings.yaml", "--listen", "127.0.0.1:0"];
    let mut gate =
        serve.sandbox.command_under(wrapper, &args).stdout(Stdio::null()).spawn().unwrap();
    sleep(after).await;
    gate.kill().await.unwrap();
}
