//! What an agent pays to stage through the command: a whole process, from its start to its exit.

use std::fs;

use countersign_tests::file_write;
use countersign_tests::serve::Serve;

use crate::bare::content;
use crate::figures::{Timings, WARM_UP, print_table};

const ROUNDS: usize = 200;
const EXIT_WAITING: i32 = 3;

pub async fn run() {
    let serve = Serve::start().await;
    let args = serve.workspace().join("args.json");
    let exit_code = async |args: &[&str]| serve.command(args).output().await.unwrap().status.code();
    let [mut starts, mut requests, mut commands] = <[Timings; 3]>::default();

    for round in 0..WARM_UP + ROUNDS {
        let content = content(round, 1 << 10);
        assert_eq!(starts.time(exit_code(&["--version"])).await, Some(0));

        let request = file_write(&format!("http-{round}"), &content);
        requests.time(serve.agent.stage(&request)).await.unwrap();

        fs::write(&args, file_write(&format!("cli-{round}"), &content).args.to_string()).unwrap();
        let stage = ["stage", "file.write", "--args", args.to_str().unwrap()];
        assert_eq!(commands.time(exit_code(&stage)).await, Some(EXIT_WAITING));
    }

    print_table(
        "Staging a 1 KiB file",
        &[
            ("countersign --version", &starts),
            ("over an open HTTP connection", &requests),
            ("countersign stage", &commands),
        ],
    );
}
