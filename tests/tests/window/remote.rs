//! Gates on servers in the one inbox: real `serve` processes, over TLS.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use countersign_client::home::Home;
use countersign_client::operator::Operator;
use countersign_client::pairing::Paired;
use countersign_core::mark::Decision;
use countersign_core::{Action, State};
use countersign_tests::desktop::{Window, card, hook, row};
use countersign_tests::serve::Sandbox;
use countersign_tests::serve::remote::{PASSPHRASE, Remote};
use countersign_tests::{PATIENCE, file_write, wait_until};
use serde_json::{Value, json};

use crate::scene::Scene;

pub const OPERATOR: &str = "desk";
const PASSPHRASE_RULE: &str = "rules:
  - {id: careful, effect: require_approval, actions: [file.write], approval: {passphrase: true}}";

pub struct Server {
    pub serve: Remote,
    name: String,
}

impl Server {
    pub async fn paired(window: &Window, serve: Remote) -> Self {
        Self { name: window.pair(&serve.invite(OPERATOR).await).await, serve }
    }

    pub async fn new(window: &Window) -> Self {
        Self::paired(window, Remote::start().await).await
    }

    /// The action's id in the window.
    pub fn id(&self, action: &Action) -> String {
        format!("{}/{}", self.name, action.id)
    }

    pub async fn stage(&self, window: &Window, path: &str) -> (Action, String) {
        let action = self.serve.stage_file(path, "from afar\n").await.action;
        let id = self.id(&action);
        window.see(&row(&id)).await;
        (action, id)
    }

    pub async fn outcome(&self, action: &Action) -> Action {
        self.serve.agent().get(&action.id, PATIENCE).await.unwrap().action
    }

    pub async fn state(&self, action: &Action) -> State {
        self.serve.agent().get(&action.id, Duration::ZERO).await.unwrap().action.state
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.serve.sandbox.workspace().join(path)).unwrap()
    }

    /// The operator `ops`, at another desk.
    async fn colleague(&self) -> Operator {
        let home = Home::at(self.serve.sandbox.path().join("colleague"));
        self.serve.pair(&home, "ops").await.unlock(&home, PASSPHRASE.into()).await.unwrap()
    }
}

async fn waiting_at(operator: &Operator) -> Vec<Action> {
    let (mut waiting, mut after) = (Vec::new(), None);
    loop {
        let page = operator.list(&[State::Staged], after.as_deref()).await.unwrap();
        waiting.extend(page.actions);
        after = page.next;
        if after.is_none() {
            return waiting;
        }
    }
}

pub fn alert(reach: &str) -> String {
    format!("{}[data-reach='{reach}']", hook("gate-alert"))
}

pub async fn invoke(window: &Window, command: &str, args: Value) -> Value {
    let script = "return __TAURI_INTERNALS__.invoke(...arguments).catch((problem) => problem)";
    window.script(script, &[json!(command), args]).await
}

fn view(tab: &str) -> Value {
    json!({ "tab": tab, "text": "", "flagged": false })
}

/// Only the rows near the viewport are drawn, so this asks as the list does.
async fn listed(window: &Window, tab: &str, offset: usize, limit: usize) -> Vec<String> {
    let args = json!({ "view": view(tab), "offset": offset, "limit": limit, "reach": 0 });
    let page = invoke(window, "list", args).await;
    let entries = page["entries"].as_array().unwrap_or_else(|| panic!("{page}"));
    entries.iter().map(|entry| entry["id"].as_str().unwrap().to_owned()).collect()
}

pub async fn assert_offers_nothing(window: &Window, id: &str) {
    window.see(&format!("{} {}", card(id), hook("waits"))).await;
    for button in ["approve", "discard", "edit"] {
        assert_eq!(window.count(&hook(button)).await, 0, "{button}");
    }
}

#[tokio::test]
async fn it_pairs_over_tls_and_an_approval_is_applied_at_the_gate() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let server = Server::new(window).await;
    assert!(server.serve.url.starts_with("https://"));
    let (first, id) = server.stage(window, "first.txt").await;
    window.review(&id).await;
    for place in [row(&id), card(&id)] {
        window.see_text(&format!("{place} {}", hook("gate-tag")), &server.name).await;
    }
    assert_eq!(window.count(&hook("always-open")).await, 0);

    window.click(&hook("approve")).await;
    window.see_text(&hook("passphrase-dialog"), &server.name).await;
    window.fill(&hook("passphrase"), "not the right one\n").await;
    window.see(&hook("passphrase-error")).await;
    assert_eq!(server.state(&first).await, State::Staged);
    window.give_passphrase().await;
    let applied = server.outcome(&first).await;
    assert_eq!((applied.state, applied.decided_by.as_deref()), (State::Applied, Some(OPERATOR)));
    assert_eq!(server.read("first.txt"), "from afar\n");
    window.see_no(&row(&id)).await;

    let (second, id) = server.stage(window, "second.txt").await;
    window.approve(&id).await;
    assert_eq!(server.outcome(&second).await.state, State::Applied);

    window.click(&hook("lock")).await;
    window.see_no(&hook("lock")).await;
    let (third, id) = server.stage(window, "third.txt").await;
    window.approve(&id).await;
    window.click(&hook("passphrase-cancel")).await;
    window.see_text(&hook("error"), "Nothing was signed").await;
    assert_eq!(server.state(&third).await, State::Staged);

    window.open_settings("gates").await;
    window.click(&format!("{} {}", hook("gate-entry"), hook("remove"))).await;
    window.click(&hook("confirm")).await;
    window.see_no(&hook("gate-entry")).await;
    window.close_settings().await;
    window.see_text(&hook("empty"), "Nothing is waiting").await;
    scene.desktop.wait_for_notifications(0).await;
}

#[tokio::test]
async fn with_the_gate_killed_in_a_burst_the_inbox_ends_equal_to_its_list() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let mut server = Server::new(window).await;
    let (early, _) = server.stage(window, "early.txt").await;
    let ops = server.colleague().await;

    for round in 0..2 {
        let agent = server.serve.agent();
        let burst = tokio::spawn(async move {
            for number in 0..100 {
                let request = file_write(&format!("{round}-{number}.txt"), "text\n");
                if agent.stage(&request).await.is_err() {
                    return;
                }
            }
        });
        if round == 0 {
            wait_until("the burst", async || waiting_at(&ops).await.len() > 10).await;
            server.serve.restart().await;
            server.serve.agent().withdraw(&early.id).await.unwrap();
        }
        burst.await.unwrap();
    }

    let waiting: Vec<_> = waiting_at(&ops).await.iter().map(|it| server.id(it)).collect();
    assert!(waiting.len() >= 110);
    wait_until("the same list", async || listed(window, "waiting", 0, 500).await == waiting).await;
    window.see_text(&hook("tab-waiting"), &waiting.len().to_string()).await;
    window.see(&row(&waiting[0])).await;
    window.see_no(&hook("gate-alert")).await;
}

#[tokio::test]
async fn an_offline_gate_is_read_but_not_decided_even_after_a_relaunch() {
    let Scene { window, desktop, keyring: _keyring, .. } = Scene::new().await;
    let mut server = Server::new(&window).await;
    server.serve.kill().await;
    window.see_text(&alert("offline"), &server.name).await;
    window.see_text(&hook("empty"), "may be waiting unseen").await;

    server.serve.restart().await;
    let (action, id) = server.stage(&window, "cached.txt").await;
    window.review(&id).await;
    let folder = Paired::all(&desktop.home()).unwrap()[0].folder(&desktop.home());
    wait_until("the card to be saved", async || {
        let mut files =
            fs::read_dir(&folder).unwrap().filter_map(|it| fs::read(it.ok()?.path()).ok());
        files.any(|bytes| String::from_utf8_lossy(&bytes).contains("from afar"))
    })
    .await;
    server.serve.kill().await;
    assert_offers_nothing(&window, &id).await;

    window.crash();
    let window = Window::open(&desktop).await;
    window.see_text(&alert("offline"), "What you see is from").await;
    window.see_text(&card(&id), "from afar").await;
    assert_offers_nothing(&window, &id).await;
    let decision = json!({ "id": id, "hash": action.hash, "decision": "approve" });
    assert_eq!(invoke(&window, "decide", decision).await["code"], "held");

    server.serve.restart().await;
    window.approve(&id).await;
    window.give_passphrase().await;
    assert_eq!(server.outcome(&action).await.state, State::Applied);
}

#[tokio::test]
async fn a_second_operators_decision_clears_the_row_and_says_who_made_it() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let server = Server::new(window).await;
    let (action, id) = server.stage(window, "shared.txt").await;
    window.review(&id).await;
    scene.desktop.wait_for_notifications(1).await;
    assert!(scene.desktop.notifications_sent()[0].summary.contains(&server.name));

    let ops = server.colleague().await;
    ops.decide(&action.id, action.hash, Decision::Approve, None).await.unwrap();

    window.see_no(&row(&id)).await;
    window.see_text(&hook("outcome"), "Decided by ops").await;
    assert_eq!(window.count(&hook("approve")).await, 0);
    scene.desktop.wait_for_notifications(0).await;
}

#[tokio::test]
async fn three_gates_make_one_list_and_a_first_sync_one_notification() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let serve = Remote::start().await;
    let early =
        [serve.stage_file("a.txt", "a").await.action, serve.stage_file("b.txt", "b").await.action];
    let one = Server::paired(window, serve).await;
    scene.desktop.wait_for_notifications(1).await;
    let sent: Vec<_> =
        scene.desktop.notifications_sent().into_iter().map(|it| it.summary).collect();
    assert_eq!(sent, ["2 new requests"]);
    let two = Server::new(window).await;

    let (_, far) = two.stage(window, "c.txt").await;
    let near = scene.stage("d.txt", "d").await;
    let waiting = [near, one.id(&early[0]), one.id(&early[1]), far];
    assert_eq!(listed(window, "waiting", 0, 10).await, waiting);
    assert_eq!(listed(window, "waiting", 2, 2).await, waiting[2..]);
    assert_eq!(window.count(&hook("group")).await, 3);

    let agents = [scene.agent.clone(), one.serve.agent(), two.serve.agent()];
    let mut ended = BTreeSet::new();
    for number in 0..150 {
        let request = file_write(&format!("{number}.txt"), "text\n");
        let turn = number % 7 % 3;
        let (agent, server) = (&agents[turn], [None, Some(&one), Some(&two)][turn]);
        let staged = agent.stage(&request).await.unwrap().action;
        let action = agent.withdraw(&staged.id).await.unwrap().action;
        ended.insert((
            action.updated_at,
            Reverse(turn),
            server.map_or(staged.id, |server| server.id(&action)),
        ));
    }
    let history: Vec<_> = ended.into_iter().rev().map(|(.., id)| id).collect();
    wait_until("the history", async || listed(window, "history", 0, 500).await == history).await;
    for offset in [1, 65, 101, 145] {
        assert_eq!(listed(window, "history", offset, 5).await, history[offset..offset + 5]);
    }
    for (tab, ids) in [("waiting", &waiting[..]), ("history", &history[..20])] {
        for (position, id) in ids.iter().enumerate() {
            let place = invoke(window, "locate", json!({ "view": view(tab), "id": id })).await;
            assert_eq!(place["position"], position, "{id}");
        }
    }
}

#[tokio::test]
async fn a_rule_has_the_passphrase_asked_at_each_approval_and_once_for_a_batch() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let sandbox = Sandbox::default();
    fs::write(sandbox.path().join("policy.yaml"), PASSPHRASE_RULE).unwrap();
    let serve = Remote::start_in(sandbox, |settings| settings["policy"] = json!("policy.yaml"));
    let server = Server::paired(window, serve.await).await;
    for path in ["first.txt", "second.txt"] {
        let (action, id) = server.stage(window, path).await;
        window.approve(&id).await;
        window.give_passphrase().await;
        assert_eq!(server.outcome(&action).await.state, State::Applied);
        window.see_no(&row(&id)).await;
    }

    let near = scene.stage("near.txt", "text\n").await;
    let far = [server.stage(window, "a.txt").await.0, server.stage(window, "b.txt").await.0];
    scene.desktop.press("ctrl+a");
    window.click(&hook("ticked-approve")).await;
    window.click(&hook("batch-confirm")).await;
    window.give_passphrase().await;
    window.see(&hook("batch-close")).await;
    assert_eq!(scene.state(&near).await, State::Applied);
    for action in far {
        assert_eq!(server.state(&action).await, State::Applied);
    }
}

#[tokio::test]
async fn a_refresh_an_edit_and_an_undo_are_staged_at_the_actions_own_gate() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let server = Server::new(window).await;
    let (_, id) = server.stage(window, "notes.txt").await;
    let ops = server.colleague().await;
    window.review(&id).await;
    window.click(&hook("approve")).await;
    window.see(&hook("passphrase-dialog")).await;
    fs::write(server.serve.sandbox.workspace().join("notes.txt"), "meanwhile\n").unwrap();
    window.give_passphrase().await;
    window.click(&hook("refresh")).await;
    window.see_no(&card(&id)).await;

    let fresh = waiting_at(&ops).await.remove(0);
    window.armed(&server.id(&fresh)).await;
    let choices = json!({ "files": [{ "type": "retype", "file": 0, "text": "edited\n" }] });
    let edit = json!({ "id": server.id(&fresh), "hash": fresh.hash, "edit": choices });
    let staged = invoke(window, "edit", edit).await;
    let edited = waiting_at(&ops).await.remove(0);
    assert_eq!(staged, server.id(&edited));
    window.approve(&server.id(&edited)).await;
    server.outcome(&edited).await;
    assert_eq!(server.read("notes.txt"), "edited\n");

    window.click(&hook("tab-history")).await;
    window.select(&server.id(&edited)).await;
    window.click(&hook("timeline-toggle")).await;
    window.see_text(&hook("timeline"), OPERATOR).await;
    window.click(&hook("undo")).await;
    window.click(&hook("approve")).await;
    let undone = async || server.read("notes.txt") == "meanwhile\n";
    wait_until("the undo", undone).await;
}
