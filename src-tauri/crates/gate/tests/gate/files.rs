use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use countersign_core::{Flag, State};
use serde_json::json;

use crate::fixture::{AGENT, Fixture};

#[tokio::test]
async fn the_exact_bytes_are_written_and_nothing_else_is_left() {
    let f = Fixture::new().await;
    let text = "\u{feff}a\r\nb\0\u{202e} no final newline";
    let staged = f.stage_write("site/text", text).await.unwrap();
    assert_eq!(f.read("site/text"), None);
    assert_eq!(staged.flags, [Flag::HiddenCharacters]);
    assert_eq!(f.approve(&staged).await.state, State::Applied);
    assert_eq!(f.read("site/text").unwrap(), text);

    let binary =
        f.stage("file.write", json!({"path": "binary", "content_base64": "/wD+\ngA=="})).await;
    f.approve(&binary.unwrap()).await;
    assert_eq!(fs::read(f.at("site/binary")).unwrap(), [0xff, 0, 0xfe, 0x80]);
    assert_eq!(f.names_in("site"), ["binary", "text"]);
}

#[tokio::test]
async fn a_reader_of_the_old_file_never_sees_the_new_content() {
    let f = Fixture::new().await;
    f.put("site/a", "old");
    let reader = fs::File::open(f.at("site/a")).unwrap();
    f.approve(&f.stage_write("site/a", "new").await.unwrap()).await;
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    assert_eq!(f.read("site/a").unwrap(), "new");
}

#[tokio::test]
async fn permissions_owner_and_attributes_are_kept() {
    let f = Fixture::new().await;
    for mode in [0o600, 0o755, 0o666] {
        let path = f.at("site/a");
        f.put("site/a", "old");
        fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
        // Only root can give a file away, and not every disk keeps attributes.
        let _ = std::os::unix::fs::chown(&path, Some(1234), Some(1234));
        let _ = xattr::set(&path, "user.origin", b"kept");
        let access = || {
            let found = fs::metadata(&path).unwrap();
            (found.mode(), found.uid(), found.gid(), xattr::get(&path, "user.origin").ok())
        };
        let before = access();
        let applied = f.approve(&f.stage_write("site/a", &mode.to_string()).await.unwrap()).await;
        assert_eq!((applied.state, access()), (State::Applied, before));
    }
}

#[tokio::test]
async fn missing_folders_are_shown_and_made_only_on_approval() {
    let f = Fixture::new().await;
    let first = f.stage_write("site/a/b/one", "1").await.unwrap();
    let second = f.stage_write("site/a/b/two", "2").await.unwrap();
    let proposal = f.gate.detail(&first.id).await.unwrap().canonical.read().unwrap();
    let shown: Vec<_> =
        proposal.files()[0].new_folders.iter().map(std::path::PathBuf::from).collect();
    assert_eq!(shown, [f.at("site/a"), f.at("site/a/b")]);
    assert!(f.names_in("site").is_empty());

    assert_eq!(f.approve(&first).await.state, State::Applied);
    assert_eq!(f.approve(&second).await.state, State::Applied);
    assert_eq!(f.names_in("site/a/b"), ["one", "two"]);
}

#[tokio::test]
async fn a_delete_removes_one_file_and_refuses_anything_else() {
    let f = Fixture::new().await;
    f.put("site/folder/a", "old");
    std::os::unix::fs::symlink("folder/a", f.at("site/link")).unwrap();
    for (path, cause) in
        [("folder", "not a regular file"), ("link", "symbolic link"), ("b", "does not exist")]
    {
        let error = f.stage("file.delete", json!({"path": path})).await.unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let staged = f.stage("file.delete", json!({"path": "folder/a"})).await.unwrap();
    assert_eq!(f.approve(&staged).await.state, State::Applied);
    assert!(f.names_in("site/folder").is_empty());
}

#[tokio::test]
async fn what_is_not_a_writable_file_is_refused_at_staging() {
    let f = Fixture::new().await;
    f.put("site/locked", "old");
    fs::set_permissions(f.at("site/locked"), Permissions::from_mode(0o444)).unwrap();
    std::os::unix::net::UnixListener::bind(f.at("site/socket")).unwrap();
    fs::File::create(f.at("site/huge")).unwrap().set_len(1 << 40).unwrap();
    let long = format!("site/new/{}", "x".repeat(256));
    for (path, cause) in [
        ("site/locked", "read-only"),
        ("site/locked/a", "is a file, not a folder"),
        ("site/socket", "not a regular file"),
        ("site/folder/", "names a folder"),
        ("site/huge", "64 MiB"),
        (&long, "longer than 255 bytes"),
        (&format!("site/{}a", "d/".repeat(33)), "too many new folders"),
    ] {
        let error = f.stage_write(path, "new").await.unwrap_err();
        assert!(error.code() == "bad_target" && error.to_string().contains(cause), "{error}");
    }
}

#[tokio::test]
async fn every_way_that_a_target_can_move_is_stale_and_can_be_refreshed() {
    let moves: [fn(&Fixture); 4] = [
        |f| f.put("site/in/a", "OLD"),
        |f| fs::remove_file(f.at("site/in/a")).unwrap(),
        |f| fs::remove_dir_all(f.at("site/in")).unwrap(),
        |f| fs::set_permissions(f.at("site/in/a"), Permissions::from_mode(0o700)).unwrap(),
    ];
    for (index, move_target) in moves.into_iter().enumerate() {
        let f = Fixture::new().await;
        f.put("site/in/a", "old");
        let staged = f.stage_write("site/in/a", "new").await.unwrap();
        assert_eq!(f.gate.refresh(&staged.id, "ops").await.unwrap_err().code(), "wrong_state");
        move_target(&f);
        let found = f.read("site/in/a");
        assert!(f.gate.detail(&staged.id).await.unwrap().target_moved);
        // It can be refreshed whether or not an approval has found it stale.
        if index % 2 == 0 {
            assert_eq!(f.approve(&staged).await.state, State::Stale);
        }
        let fresh = f.gate.refresh(&staged.id, "ops").await.unwrap();
        assert_ne!(fresh.hash, staged.hash);
        assert_eq!(f.read("site/in/a"), found);

        f.approve(&fresh).await;
        let heard = f.gate.wait(AGENT, &staged.id, Default::default()).await.unwrap();
        assert_eq!((heard.id, heard.state), (fresh.id, State::Applied));
        assert_eq!(f.read("site/in/a").unwrap(), "new");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn of_many_changes_to_one_file_approved_at_once_one_applies() {
    let f = Fixture::new().await;
    f.put("site/a", "old");
    let mut staged = Vec::new();
    for content in 0..12 {
        staged.push(f.stage_write("site/a", &content.to_string()).await.unwrap());
    }
    let ended = futures_util::future::join_all(staged.iter().map(|action| f.approve(action))).await;
    let winner: usize = f.read("site/a").unwrap().parse().unwrap();
    for (index, action) in ended.iter().enumerate() {
        assert_eq!(action.state, if index == winner { State::Applied } else { State::Stale });
    }
    assert_eq!(f.names_in("site"), ["a"]);
}
