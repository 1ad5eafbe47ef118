//! The local copy of a remote gate: it ends equal to the gate's list, whatever breaks on the way.

mod decisions;
mod relay;
mod trust;

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use countersign_client::operator::Operator;
use countersign_core::api::StageRequest;
use countersign_core::mark::Decision;
use countersign_core::{Action, Flag};
use countersign_gate::Query;
use countersign_gate::replica::{Link, Replica};
use countersign_tests::serve::Serve;
use countersign_tests::{PATIENCE, file_write, request, wait_for, wait_until};
use relay::{Fault, Relay};
use rustix::process::Signal;
use serde_json::{Value, json};

/// A gate, and a copy of it that is kept through a relay.
struct Synced {
    serve: Serve,
    relay: Relay,
    operator: Operator,
    replica: Replica,
}

fn cache(serve: &Serve) -> PathBuf {
    serve.sandbox.path().join("cache.db")
}

impl Synced {
    async fn start() -> Self {
        Self::of(Serve::start_with(|it| it["agents"][0]["max_waiting"] = 5000.into()).await).await
    }

    async fn of(serve: Serve) -> Self {
        let relay = Relay::start(&serve.url).await;
        let gate = serve.operator.gate().clone();
        let operator = Operator::pinned(&relay.url, None, gate, serve.signer.clone()).unwrap();
        let replica = Replica::open(&cache(&serve), operator.clone()).await.unwrap();
        let synced = Self { serve, relay, operator, replica };
        synced.until(|link| *link == Link::Live).await;
        synced
    }

    async fn reopen(&mut self) {
        self.replica.close().await;
        self.replica = Replica::open(&cache(&self.serve), self.operator.clone()).await.unwrap();
    }

    async fn until(&self, holds: impl Fn(&Link) -> bool) {
        let mut status = self.replica.watch_status();
        let reached = tokio::time::timeout(PATIENCE, status.wait_for(|it| holds(&it.link)));
        assert!(reached.await.is_ok(), "{:?}", *self.replica.watch_status().borrow());
    }

    async fn until_offline(&self) {
        self.until(|link| matches!(link, Link::Offline { .. })).await;
    }

    async fn copied(&self) -> Vec<Action> {
        let (mut all, mut query) = (Vec::new(), Query { limit: 1000, ..Query::default() });
        loop {
            let page = self.replica.list(&query).await.unwrap();
            all.extend(page.actions);
            query.after = page.next;
            if query.after.is_none() {
                return all;
            }
        }
    }

    /// Waits until the copy equals the gate's list in every field, and gives its length.
    async fn in_step(&self) -> usize {
        let (mut listed, mut after) = (Vec::new(), None);
        loop {
            let page = self.serve.operator.list(&[], after.as_deref()).await.unwrap();
            listed.extend(page.actions);
            after = page.next;
            if after.is_none() {
                break;
            }
        }
        let text = |actions: &[Action]| serde_json::to_string(actions).unwrap();
        let equal = async || text(&self.copied().await) == text(&listed);
        wait_until("the copy to equal the gate's list", equal).await;
        self.until(|link| *link == Link::Live).await;
        listed.len()
    }

    async fn change_settings(&mut self, change: impl FnOnce(&mut Value)) {
        let path = self.serve.sandbox.settings();
        let mut settings = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        change(&mut settings);
        self.serve.kill().await;
        fs::write(path, settings.to_string()).unwrap();
        self.serve.restart().await;
    }

    /// Whether the cache's files hold these bytes anywhere.
    fn holds(&self, text: &str) -> bool {
        // Another process reads them: closing a file here would drop SQLite's locks on it.
        let files = ["cache.db", "cache.db-wal"].map(|name| self.serve.sandbox.path().join(name));
        std::process::Command::new("grep")
            .args(["-qF", text])
            .args(files)
            .status()
            .unwrap()
            .success()
    }
}

#[tokio::test]
async fn a_gate_killed_in_a_burst_is_followed_with_nothing_missed_or_doubled() {
    let mut synced = Synced::start().await;
    let mut changes = synced.replica.changes(0);
    let (agent, operator) = (synced.serve.agent.clone(), synced.serve.operator.clone());
    let burst = async move {
        for number in 0..300 {
            let write = file_write(&format!("{number}.txt"), "x");
            let staged = wait_for("the gate", async || agent.stage(&write).await.ok());
            let action = staged.await.action;
            if number % 3 == 0 {
                let _ =
                    operator.decide(&action.id, action.hash, Decision::Discard, Some("no")).await;
            }
        }
    };
    let crashes = async {
        for seen in [40, 150] {
            wait_until("the burst", async || synced.copied().await.len() >= seen).await;
            synced.serve.restart().await;
        }
    };
    tokio::join!(burst, crashes);
    assert_eq!(synced.in_step().await, 300);

    let (mut entries, mut ids) = (HashSet::new(), HashSet::new());
    while ids.len() < 300 {
        for change in changes.next().await.unwrap() {
            assert!(entries.insert(change.seq), "entry {} came twice", change.seq);
            ids.insert(change.action.id);
        }
    }
}

#[tokio::test]
async fn a_first_sync_and_a_long_absence_each_take_several_batches() {
    let serve = Serve::start_with(|it| it["agents"][0]["max_waiting"] = 5000.into()).await;
    let stage = async |serve: &Serve, from: usize| {
        let lane = async |lane: usize| {
            for number in (from..from + 1100).skip(lane).step_by(10) {
                serve.agent.stage(&request("tool.note", json!({ "n": number }))).await.unwrap();
            }
        };
        futures_util::future::join_all((0..10).map(lane)).await;
    };
    stage(&serve, 0).await;
    let synced = Synced::of(serve).await;
    assert_eq!(synced.copied().await.len(), 1100, "it was live before it was whole");

    synced.relay.set(Fault::Cut);
    stage(&synced.serve, 1100).await;
    synced.relay.set(Fault::None);
    synced.replica.reconnect();
    assert_eq!(synced.in_step().await, 2200);
}

#[tokio::test]
async fn overlaps_odd_text_and_search_are_as_at_the_gate() {
    let synced = Synced::start().await;
    let note = Some("nul\0 \"quoted\" \u{202e} 🦀 zebra".to_owned());
    let odd = StageRequest { note, session: Some("12".into()), ..file_write("a\u{200b}.txt", "1") };
    let first = synced.serve.agent.stage(&odd).await.unwrap().action;
    let second = synced.serve.stage_write("a\u{200b}.txt", "2").await;
    synced.in_step().await;
    assert!(synced.copied().await[0].flags.contains(&Flag::Overlap));

    synced.serve.approve(&second).await;
    synced.in_step().await;
    assert!(!synced.copied().await[0].flags.contains(&Flag::Overlap));
    let search = Query { text: Some("zebra".into()), ..Query::default() };
    assert_eq!(synced.replica.count(&search).await.unwrap(), 1);
    assert_eq!(synced.replica.position(&search, &first.id).await.unwrap(), Some(0));
    assert_eq!(synced.replica.known_agents().await.unwrap(), [first.agent]);
}

#[tokio::test]
async fn cut_and_silent_connections_are_noticed_and_made_good() {
    let mut synced = Synced::start().await;
    for (number, fault) in [Fault::Cut, Fault::Silence].into_iter().enumerate() {
        synced.relay.set(fault);
        synced.until_offline().await;
        synced.serve.stage_write(&format!("{number}.txt"), "x").await;
        synced.relay.set(Fault::None);
        synced.replica.reconnect();
        assert_eq!(synced.in_step().await, number + 1);
    }
    // A shutdown ends the stream in good order, as the end of a token does.
    assert!(synced.serve.stop(Signal::TERM).await.success());
    synced.serve.restart().await;
    synced.serve.stage_write("last.txt", "x").await;
    assert_eq!(synced.in_step().await, 3);
}

#[tokio::test]
async fn offline_the_rows_and_waiting_cards_can_be_read_after_a_restart() {
    let mut synced = Synced::start().await;
    synced.serve.write("a.txt", "old");
    let ended = synced.serve.stage_write("b.txt", "x").await;
    synced.serve.discard(&ended, "no").await;
    let action = synced.serve.stage_write("a.txt", "newer").await;
    synced.in_step().await;
    wait_until("the card to be saved", async || synced.holds("newer")).await;
    synced.serve.kill().await;
    synced.until_offline().await;
    let as_of = synced.replica.watch_status().borrow().as_of.unwrap();

    synced.reopen().await;
    synced.until_offline().await;
    assert_eq!(synced.replica.watch_status().borrow().as_of, Some(as_of));
    assert_eq!(synced.copied().await.len(), 2);
    let detail = synced.replica.detail(&action.id).await.unwrap();
    assert_eq!(detail.canonical.hash(), action.hash);
    assert_eq!(&detail.before.iter().next().unwrap().1[..], b"old");
    assert_eq!(synced.replica.timeline(&action.id).await.unwrap()[0].record.event, "stage");
    assert_eq!(synced.replica.detail(&ended.id).await.unwrap_err().code, "unreachable");
    assert_eq!(fs::metadata(cache(&synced.serve)).unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn what_the_gate_purges_leaves_the_copy() {
    let mut serve = Serve::start().await;
    let secret = StageRequest { note: Some("xylophone".into()), ..file_write("old.txt", "x") };
    let old = serve.agent.stage(&secret).await.unwrap().action;
    serve.discard(&old, "no").await;
    serve.kill().await;
    serve.alter_database("UPDATE actions SET updated_at = 1000").await;
    serve.restart().await;
    let recent = serve.stage_write("recent.txt", "x").await;
    serve.discard(&recent, "no").await;
    let mut synced = Synced::of(serve).await;
    assert!(synced.holds("xylophone"));

    synced.change_settings(|settings| settings["retention_days"] = 1.into()).await;
    wait_until("the purge", async || synced.replica.action(&old.id).await.unwrap().purged).await;
    synced.in_step().await;
    assert!(!synced.replica.action(&recent.id).await.unwrap().purged);
    assert_eq!(synced.replica.detail(&old.id).await.unwrap_err().code, "purged");
    wait_until("the note to leave the disk", async || !synced.holds("xylophone")).await;
}
