//! Real `git` and `diff`, and the trees that they work on.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign_core::Action;
use countersign_gate::Result;
use serde_json::json;

use crate::fixture::Fixture;

/// Content and whether it is executable, by path. A folder's path ends in a slash.
pub type Tree = BTreeMap<String, (Vec<u8>, bool)>;

pub fn plant(root: &Path, tree: &Tree) {
    fs::create_dir_all(root).unwrap();
    for (name, (content, executable)) in tree {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        let mode = if *executable { 0o755 } else { 0o644 };
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }
}

pub fn survey(root: &Path) -> Tree {
    let mut tree = Tree::new();
    for entry in fs::read_dir(root).unwrap().map(|entry| entry.unwrap()) {
        let (name, found) = (entry.file_name().into_string().unwrap(), entry.metadata().unwrap());
        if found.is_dir() {
            tree.insert(format!("{name}/"), Default::default());
            tree.extend(
                survey(&entry.path()).into_iter().map(|it| (format!("{name}/{}", it.0), it.1)),
            );
        } else {
            let executable = found.permissions().mode() & 0o100 != 0;
            tree.insert(name, (fs::read(entry.path()).unwrap(), executable));
        }
    }
    tree
}

impl Fixture {
    /// The output of a script that succeeds, run in `folder` with no settings of git's.
    pub fn shell(&self, folder: &str, script: &str) -> Option<Vec<u8>> {
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(self.at(folder)).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs(["HOME", "GIT_CEILING_DIRECTORIES"].map(|name| (name, self.at(""))));
        command.envs(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME", "EMAIL"].map(|name| (name, "test")));
        let output = command.output().unwrap();
        output.status.success().then_some(output.stdout)
    }

    /// What `git apply` makes of a tree, unless it refuses.
    pub fn git_apply(&self, tree: &Tree, patch: &[u8], options: &str) -> Option<Tree> {
        let _ = fs::remove_dir_all(self.at("by-git"));
        plant(&self.at("by-git"), tree);
        self.put("patch", patch);
        self.shell("by-git", &format!("git apply {options} ../patch"))?;
        Some(survey(&self.at("by-git")))
    }

    pub async fn stage_patch(&self, root: &str, patch: impl AsRef<[u8]>) -> Result<Action> {
        let args = match str::from_utf8(patch.as_ref()) {
            Ok(text) => json!({"root": root, "patch": text}),
            Err(_) => json!({"root": root, "patch_base64": BASE64_STANDARD.encode(patch)}),
        };
        self.stage("file.patch", args).await
    }
}
