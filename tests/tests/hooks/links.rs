//! A file that is a link to another, as dotfile managers make them.

use std::fs;
use std::os::unix::fs::symlink;

use countersign_core::State;
use countersign_runtimes::Runtime::ClaudeCode;
use serde_json::json;

use crate::support::{ALL, DEFAULT, Rig, assert_denied};

#[tokio::test]
async fn an_asking_rule_sees_the_name_as_written() {
    for runtime in ALL {
        let mut rig = Rig::start_with(runtime, DEFAULT, |_| {}).await;
        let (home, project) = (rig.serve.sandbox.path().to_owned(), rig.serve.workspace());
        fs::create_dir(home.join("dotfiles")).unwrap();
        fs::write(home.join("dotfiles/settings.json"), "one\n").unwrap();
        rig.serve.write("bashrc", "one\n");
        symlink(project.join("bashrc"), home.join(".bashrc")).unwrap();
        symlink("dotfiles", home.join(".claude")).unwrap();

        let cases = [
            ("../.bashrc", "edit-start-up-files"),
            ("../.claude/settings.json", "edit-agent-settings"),
        ];
        for (name, rule) in cases {
            let action = rig.card(&rig.edit(name, "one", "two")).await;
            assert_eq!(action.ruling.unwrap().rule.as_deref(), Some(rule));
        }
        assert_eq!(rig.answer(&rig.edit("bashrc", "one", "two")).await, json!({}));
        rig.serve.kill().await;
        let answer = rig.answer(&rig.edit("../.bashrc", "one", "two")).await;
        assert_denied(runtime, &answer, ".bashrc is later run");
    }
}

#[tokio::test]
async fn the_gates_own_writes_are_refused_by_either_name_and_allowed_by_the_target() {
    let policy = "default_effect: require_approval\nrules:\n\
        - {id: env, effect: deny, actions: [file.write], when: \"args.path.endsWith('/.env')\"}\n\
        - {id: notes, effect: allow, when: \"file.name.endsWith('.md')\"}";
    let rig = Rig::start_with(ClaudeCode, policy, |_| {}).await;
    for (name, target, state) in [
        (".env", "values.md", State::Refused),
        ("a.md", "a.sh", State::Staged),
        ("readme", "b.md", State::Applied),
    ] {
        rig.serve.write(target, "old");
        symlink(target, rig.serve.workspace().join(name)).unwrap();
        assert_eq!(rig.serve.stage_write(name, "new").await.state, state, "{name}");
    }
}
