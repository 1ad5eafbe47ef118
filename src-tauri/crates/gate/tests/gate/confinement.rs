use std::fs;
use std::os::unix::fs::symlink;

use countersign_core::api::StageRequest;
use countersign_core::{Json, Performer, State};
use serde_json::json;

use crate::fixture::{AGENT, Fixture};

#[tokio::test]
async fn no_path_leads_out_and_the_refusal_reveals_nothing() {
    let f = Fixture::new().await;
    f.put("outside/secret", "secret");
    f.put("site-old/a", "old");
    symlink(f.at("outside"), f.at("site/folder")).unwrap();
    symlink("../outside/secret", f.at("site/file")).unwrap();
    symlink("../outside/absent", f.at("site/dangling")).unwrap();
    symlink("loop", f.at("site/loop")).unwrap();

    let mut messages = Vec::new();
    for path in [
        "outside/secret",
        "outside/absent",
        "outside/secret/below",
        "site-old/a",
        "site/../outside/secret",
        "site/absent/../../outside/secret",
        "site/absent/../folder/secret",
        "outside/../site/a",
        "absent/../site/a",
        "site/folder/secret",
        "site/folder/new/a",
        "site/folder/../a",
        "site/file",
        "site/dangling",
        "site/loop",
    ] {
        let error = f.stage_write(path, "new").await.unwrap_err();
        assert_eq!(error.code(), "out_of_scope", "{path}");
        messages.push(error.to_string().replacen(f.at(path).to_str().unwrap(), "", 1));
    }
    messages.dedup();
    assert_eq!(messages.len(), 1, "{messages:?}");
}

#[tokio::test]
async fn links_and_dots_that_stay_inside_are_shown_resolved() {
    let f = Fixture::new().await;
    f.put("site/real/a", "old");
    symlink(f.at("site/real"), f.at("site/folder")).unwrap();
    symlink("real/a", f.at("site/file")).unwrap();
    symlink("site", f.at("alias")).unwrap();
    for path in ["site/folder/a", "site/file", "site/real/../real/./a", "alias/real/a"] {
        let staged = f.stage_write(path, path).await.unwrap();
        assert_eq!(staged.headline.subject, f.at("site/real/a").to_str().unwrap());
        f.approve(&staged).await;
        assert_eq!(f.read("site/real/a").unwrap(), path);
    }
    assert!(f.at("site/file").is_symlink());
}

#[tokio::test]
async fn a_link_swapped_in_after_review_is_stale_even_to_equal_content() {
    for (swapped, decoy) in [
        ("site/in/a", "outside/in/a"),
        ("site/in", "outside/in"),
        ("site", "outside"),
        ("site/in", "site/other"),
    ] {
        let f = Fixture::new().await;
        for file in ["site/in/a", "outside/in/a", "site/other/a"] {
            f.put(file, "same");
        }
        let write = f.stage_write("site/in/a", "new").await.unwrap();
        let delete = f.stage("file.delete", json!({"path": "in/a"})).await.unwrap();
        fs::rename(f.at(swapped), f.at("moved")).unwrap();
        symlink(f.at(decoy), f.at(swapped)).unwrap();

        assert_eq!(f.approve(&write).await.state, State::Stale, "{swapped}");
        assert_eq!(f.approve(&delete).await.state, State::Stale, "{swapped}");
        assert_eq!(f.read("site/in/a").unwrap(), "same");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_link_swapped_in_and_out_during_approvals_never_lets_a_write_out() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    let f = Fixture::new().await;
    fs::create_dir(f.at("site/in")).unwrap();
    symlink(f.at("outside"), f.at("site/link")).unwrap();
    let mut staged = Vec::new();
    for name in 0..60 {
        staged.push(f.stage_write(&format!("site/in/{name}"), "new").await.unwrap());
    }
    let done = Arc::new(AtomicBool::new(false));
    let [place, link, aside] = ["site/in", "site/link", "site/aside"].map(|path| f.at(path));
    let swapper = std::thread::spawn({
        let done = done.clone();
        move || {
            while !done.load(Ordering::Relaxed) {
                for (from, to) in
                    [(&place, &aside), (&link, &place), (&place, &link), (&aside, &place)]
                {
                    fs::rename(from, to).unwrap();
                }
                std::thread::sleep(std::time::Duration::from_micros(200));
            }
        }
    });
    for action in &staged {
        let _ = f.try_approve(action).await;
    }
    done.store(true, Ordering::Relaxed);
    swapper.join().unwrap();
    assert!(f.names_in("outside").is_empty());
}

#[tokio::test]
async fn countersigns_own_files_are_out_of_reach_inside_a_workspace() {
    let f = Fixture::new().await;
    let everything = f.at("");
    f.configure(|settings| settings.workspaces.push(everything)).await;
    symlink(f.at("home"), f.at("site/link")).unwrap();
    for path in ["home/settings.yaml", "home/gate.db", "home/new", "site/link/gate.key"] {
        let error = f.stage_write(path, "x").await.unwrap_err();
        assert!(error.to_string().contains("Countersign's own data"), "{error}");
    }
}

#[tokio::test]
async fn scope_is_checked_again_at_approval() {
    let narrowings: [fn(&mut countersign_gate::Settings); 2] = [
        |settings| settings.workspaces.clear(),
        |settings| settings.agents[0].kinds = Some(vec!["tool.*".into()]),
    ];
    for narrow in narrowings {
        let f = Fixture::new().await;
        let staged = f.stage_write("site/a", "new").await.unwrap();
        f.configure(narrow).await;
        assert_eq!(f.approve(&staged).await.state, State::Refused);
        assert_eq!(f.read("site/a"), None);
    }
}

#[tokio::test]
async fn nothing_is_read_for_a_file_that_the_agent_writes_elsewhere() {
    let f = Fixture::new().await;
    f.put("outside/secret", "secret");
    let args = Json::of(&json!({"path": f.at("outside/secret"), "content": "new"}));
    let request =
        StageRequest { performer: Some(Performer::Agent), ..StageRequest::new("file.write", args) };
    let staged = f.gate.stage(AGENT, request, None).await.unwrap();
    let detail = f.gate.detail(&staged.id).await.unwrap();
    assert_eq!(detail.canonical.read().unwrap().target, None);
    assert_eq!(detail.before.iter().count(), 0);
    assert_eq!(f.approve(&staged).await.state, State::Approved);
    assert_eq!(f.read("outside/secret").unwrap(), "secret");
}
