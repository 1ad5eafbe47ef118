//! The reference filesystem server's writes as diffs, compared with what it really does.

use std::fs;
use std::os::unix::fs::symlink;

use countersign_core::{Json, State};
use countersign_tests::mcp_servers::filesystem;
use countersign_tests::peers::node_bin;
use countersign_tests::serve::{Sandbox, Serve};
use serde_json::json;

use super::{hosting_in, perform, preview, refusal, stage};

const WRITE: &str = "mcp.fs.write_file";
const EDIT: &str = "mcp.fs.edit_file";

async fn over_the_workspace(rules: &str) -> Serve {
    let sandbox = Sandbox::default();
    let server = filesystem(&sandbox.workspace());
    hosting_in(sandbox, server, rules).await
}

#[tokio::test]
async fn a_write_is_a_diff_that_is_rechecked_and_can_be_edited() {
    let rule = "{id: drafts, effect: allow, actions: [mcp.fs.*], when: \"file.name == 'draft'\"}";
    let serve = over_the_workspace(rule).await;
    serve.write("a.txt", "old\n");
    let action = stage(&serve, WRITE, json!({"path": "a.txt", "content": "new\n"})).await;
    let shown = preview(&serve, &action).await;
    assert_eq!(shown["checked"], true);
    assert!(shown["text"].as_str().unwrap().contains("-old\n+new\n"), "{shown}");

    serve.write("a.txt", "meanwhile\n");
    assert_eq!(serve.approve(&action).await.action.state, State::Stale);
    let fresh = serve.operator.refresh(&action.id).await.unwrap().action;
    let args = Json::of(&json!({"path": "a.txt", "content": "mine\n"}));
    let edit = serve.operator.edit(&fresh.id, fresh.hash, args).await.unwrap().action;
    assert_eq!(serve.read("a.txt").unwrap(), "meanwhile\n");
    assert_eq!(serve.approve(&edit).await.action.state, State::Applied);
    assert_eq!(serve.read("a.txt").unwrap(), "mine\n");

    let moved = perform(&serve, "mcp.fs.move_file", json!({"source": "a.txt", "destination": "b"}));
    let moved = moved.await;
    assert_eq!(preview(&serve, &moved).await["body"]["files"][0]["operation"], "rename");
    assert_eq!((moved.reason, serve.read("b").unwrap()), (None, "mine\n".into()));
    let draft = stage(&serve, WRITE, json!({"path": "draft", "content": ""})).await;
    assert_eq!(draft.state, State::Applied);
}

/// The gate gives a reason whenever the files end up other than it showed.
#[tokio::test]
async fn an_edit_does_just_what_its_diff_showed() {
    let serve = over_the_workspace("").await;
    let cases: [(&[u8], &str, &str, &str); 8] = [
        (b"a b a\n", "a", "c", "c b a\n"),
        (b"one\r\ntwo\r\n", "two\r\n", "2\r\n", "one\n2\n"),
        (b"x", "", "start ", "start x"),
        (b"caf\xe9 a", "a", "$1", "c$1f\u{fffd} a"),
        (
            b"f {\n\tif a\n\t\tb\n}",
            "if a\n  b",
            " if c\n     d\n  e",
            "f {\n\tif c\n\t   d\n  e\n}",
        ),
        ("\u{feff}a \nb".as_bytes(), "a\nb", "c\nd", "\u{feff}c\nd"),
        (b"ab\n  b \n\nc", " b\t\n ", "B", "ab\n  B\nc"),
        (b"  a\n    b\n", "a\n      b", "a\n  b", "  a\n  b\n"),
    ];
    for (number, (before, old, new, after)) in cases.into_iter().enumerate() {
        let path = serve.workspace().join(number.to_string());
        fs::write(&path, before).unwrap();
        let args = json!({"path": path, "edits": [{"oldText": old, "newText": new}]});
        let action = perform(&serve, EDIT, args).await;
        assert_eq!(preview(&serve, &action).await["checked"], true);
        assert_eq!((action.state, action.reason), (State::Applied, None), "case {number}");
        assert_eq!(fs::read_to_string(path).unwrap(), after);
    }
    let args = json!({"path": "0", "edits": [{"oldText": "absent", "newText": ""}]});
    assert!(refusal(&serve, EDIT, args).await.contains("does not hold the oldText"));

    fs::create_dir_all(serve.workspace().join("deep/er")).unwrap();
    symlink("deep/er", serve.workspace().join("link")).unwrap();
    let action = perform(&serve, WRITE, json!({"path": "link/../top", "content": "x"})).await;
    assert_eq!(action.headline.subject, serve.workspace().join("top").to_str().unwrap());
    assert_eq!((action.reason, serve.read("top").unwrap()), (None, "x".into()));
}

#[tokio::test]
async fn no_diff_is_shown_of_a_file_that_the_server_would_not_write() {
    let program = node_bin("mcp-server-filesystem");
    for in_container in [false, true] {
        let sandbox = Sandbox::default();
        let (docker, workspace) = (sandbox.path().join("docker"), sandbox.workspace());
        symlink(&program, &docker).unwrap();
        let command = match in_container {
            true => json!([docker, workspace]),
            // A relative path starts at the first folder.
            false => json!([program, "~", workspace]),
        };
        let serve = hosting_in(sandbox, json!({"name": "fs", "command": command}), "").await;
        let action = stage(&serve, WRITE, json!({"path": "a", "content": ""})).await;
        assert_eq!(preview(&serve, &action).await["checked"], false, "{command}");
    }
}

#[tokio::test]
async fn what_the_gate_cannot_be_sure_of_shows_the_request_only() {
    let sandbox = Sandbox::default();
    let granted = sandbox.path().join("granted");
    fs::create_dir_all(granted.join("folder")).unwrap();
    fs::write(granted.join("a"), "a").unwrap();
    let serve = hosting_in(sandbox, filesystem(&granted), "").await;
    let edits = |new| json!([{"oldText": "a", "newText": new}]);
    for (kind, args, checked) in [
        (EDIT, json!({"path": granted.join("a"), "edits": edits("b")}), true),
        (EDIT, json!({"path": "a", "edits": edits("b"), "dryRun": true}), false),
        (EDIT, json!({"path": "a", "edits": edits("$&")}), false),
        (WRITE, json!({"path": serve.sandbox.path().join("outside"), "content": ""}), false),
        (WRITE, json!({"path": "missing/a", "content": ""}), false),
        (WRITE, json!({"path": "~/a", "content": ""}), false),
        (WRITE, json!({"path": "cafe\u{301}", "content": ""}), false),
        ("mcp.fs.move_file", json!({"source": "folder", "destination": "other"}), false),
    ] {
        let action = stage(&serve, kind, args.clone()).await;
        assert_eq!(preview(&serve, &action).await["checked"], checked, "{args}");
    }

    let own = json!({"path": serve.home().join("gate.key"), "content": ""});
    assert!(refusal(&serve, WRITE, own).await.contains("Countersign's own data"));
    // The gate can look at its workspace, and so knows that the server's refusal changed nothing.
    let ungranted = json!({"path": serve.workspace().join("a"), "content": ""});
    let action = perform(&serve, WRITE, ungranted).await;
    assert_eq!(action.state, State::Failed);
    assert!(action.reason.unwrap().contains("Access denied"));
}
