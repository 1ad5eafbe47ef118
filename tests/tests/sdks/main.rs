//! The Python package, the examples and the OpenAPI description, against a real `serve`.

mod examples;
mod openapi;

use std::path::{Path, PathBuf};

use countersign_tests::cli_binary;
use countersign_tests::peers::python_bin;
use countersign_tests::serve::Sandbox;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

#[tokio::test]
async fn the_python_packages_own_tests_pass() {
    let sandbox = Sandbox::default();
    let output = sandbox
        .program(python_bin("python"))
        .args(["-m", "pytest", "--quiet", "--tb=short", "-p", "no:cacheprovider"])
        .env("COUNTERSIGN_BINARY", cli_binary())
        .current_dir(in_repository("python"))
        .output()
        .await
        .unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|out| String::from_utf8_lossy(out));
    assert!(output.status.success(), "{stdout}{stderr}");
}
