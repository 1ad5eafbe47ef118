//! The whole of `countersign eval run`, beside a run of one case.

use std::env;
use std::time::Instant;

use countersign_tests::serve::Sandbox;
use serde_json::Value;

const ROUNDS: usize = 3;

pub async fn run() {
    let sandbox = Sandbox::default();
    println!("\n{:<52}{:>12}{:>12}", format!("Evals ({ROUNDS} rounds)"), "median", "slowest");
    for (name, filter) in [("one case", "price-is-lowered"), ("every case", "*")] {
        let (mut seconds, mut passed) = ([0.0; ROUNDS], Value::Null);
        for taken in &mut seconds {
            let mut command = sandbox.command(&["eval", "run", "--json", "--id", filter]);
            let start = Instant::now();
            let output = command.env("TMPDIR", env::temp_dir()).output().await.unwrap();
            *taken = start.elapsed().as_secs_f64();
            assert!(output.status.success(), "a case failed");
            passed = serde_json::from_slice::<Value>(&output.stdout).unwrap()["passed"].take();
        }
        seconds.sort_by(f64::total_cmp);
        let (name, median) = (format!("{name} ({passed} passed)"), seconds[ROUNDS / 2]);
        println!("  {name:<50}{median:>10.2} s{:>10.2} s", seconds[ROUNDS - 1]);
    }
}
