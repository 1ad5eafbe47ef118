//! The whole of `countersign eval run`, beside a run of one case.

use std::env;
use std::time::Instant;

use countersign_tests::serve::Sandbox;
use serde_json::Value;

pub async fn run() {
    let sandbox = Sandbox::default();
    println!("\nEvals (one round)");
    for (name, filter) in [("one case", "price-is-lowered"), ("every case", "*")] {
        let mut command = sandbox.command(&["eval", "run", "--json", "--id", filter]);
        let start = Instant::now();
        let output = command.env("TMPDIR", env::temp_dir()).output().await.unwrap();
        let seconds = start.elapsed().as_secs_f64();
        assert!(output.status.success(), "a case failed");
        let passed = serde_json::from_slice::<Value>(&output.stdout).unwrap()["passed"].take();
        println!("  {:<50}{seconds:>10.2} s", format!("{name} ({passed} passed)"));
    }
}
