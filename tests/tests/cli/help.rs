//! Help and shell completions.

use countersign_tests::command::run;
use countersign_tests::serve::Sandbox;

#[tokio::test]
async fn help_gives_examples_and_exit_codes() {
    let sandbox = Sandbox::default();
    for command in [
        "stage",
        "run",
        "status",
        "withdraw",
        "mcp",
        "hook",
        "doctor",
        "eval run",
        "audit export",
        "audit verify",
    ] {
        let args: Vec<_> = command.split(' ').chain(["--help"]).collect();
        run(sandbox.command(&args)).await.with_code(0).printing("Example").printing("Exit codes");
    }
}

#[tokio::test]
async fn completions_know_the_options() {
    let sandbox = Sandbox::default();
    for shell in ["bash", "zsh", "fish"] {
        run(sandbox.command(&["completions", shell]))
            .await
            .with_code(0)
            .printing("idempotency-key");
    }
}
