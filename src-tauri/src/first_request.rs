//! The command that a new agent's operator pastes into a shell to see the loop work.

use std::path::{Path, PathBuf};

use countersign_core::Json;
use serde::Serialize;

use crate::strings;

const WAIT_SECONDS: u32 = 600;

#[derive(Serialize)]
struct Write {
    path: String,
    content: String,
}

pub fn command(program: &Path, url: &str, token: &str, workspace: &Path) -> String {
    let args = Json::of(&Write {
        path: unused_path(workspace).display().to_string(),
        content: strings::text("first-file-content", []) + "\n",
    });
    format!(
        "printf %s {} |\n  COUNTERSIGN_URL={} \\\n  COUNTERSIGN_TOKEN={} \\\n  \
         {} stage file.write --args - --wait {WAIT_SECONDS}",
        quote(&args.to_string()),
        quote(url),
        quote(token),
        quote(&program.to_string_lossy()),
    )
}

fn unused_path(workspace: &Path) -> PathBuf {
    let numbered = (2..).map(|number: u64| format!("hello-countersign-{number}.txt"));
    std::iter::once("hello-countersign.txt".to_owned())
        .chain(numbered)
        .map(|name| workspace.join(name))
        .find(|path| path.symlink_metadata().is_err())
        .expect("the names do not run out")
}

fn quote(word: &str) -> String {
    shlex::try_quote(word).expect("paths, URLs and JSON hold no NUL").into_owned()
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_shell_reads_awkward_paths_exactly_and_no_file_is_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = folder.path().join("it's \"$HOME\" `a` \\n 100%");
        fs::create_dir(&workspace).unwrap();
        fs::write(workspace.join("hello-countersign.txt"), "mine").unwrap();
        // With `sh` for a program, the word `stage` names a script that shows what it was given.
        let program = workspace.join("countersign");
        std::os::unix::fs::symlink("/bin/sh", &program).unwrap();
        let script = "echo \"$COUNTERSIGN_URL $COUNTERSIGN_TOKEN $*\" >&2; cat";
        fs::write(folder.path().join("stage"), script).unwrap();

        let line = command(&program, "http://127.0.0.1:1", "cs_1", &workspace);
        let output = Command::new("sh").args(["-c", &line]).current_dir(&folder).output().unwrap();

        assert_eq!(output.stderr, b"http://127.0.0.1:1 cs_1 file.write --args - --wait 600\n");
        let args = Json::parse(&output.stdout).unwrap();
        let path = workspace.join("hello-countersign-2.txt");
        assert_eq!(args.get("path").and_then(Json::as_str), path.to_str());
    }
}
