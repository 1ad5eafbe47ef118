//! A gate that shows one thing and hashes another, or whose log has changed, is caught.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign_client::operator::Operator;
use countersign_client::system;
use countersign_core::Digest;
use countersign_core::api::GateInfo;
use countersign_gate::replica::Link;
use serde_json::json;

use super::{Fault, Synced};

#[tokio::test]
async fn a_card_that_does_not_match_its_hash_is_refused() {
    let synced = Synced::start().await;
    synced.serve.write("a.txt", "earlier");
    let action = synced.serve.stage_write("a.txt", "harmful").await;
    let honest = synced.replica.detail(&action.id).await.unwrap();
    let replace = |from: &str, to: &str| synced.relay.set(Fault::Replace(from.into(), to.into()));

    for (from, to) in [
        ("harmful", "harmless"),
        (&BASE64_STANDARD.encode("earlier"), &BASE64_STANDARD.encode("harmful")),
        (r#""kind":"file.write""#, r#""kind":"file.delete""#),
        (r#""performer":"gate""#, r#""performer":"agent""#),
        (&action.hash.to_string(), &Digest::of("other").to_string()),
    ] {
        replace(from, to);
        assert_eq!(synced.replica.detail(&action.id).await.unwrap_err().code, "tampered", "{to}");
    }

    replace(r#""subject":""#, r#""subject":"nothing to see in "#);
    let shown = synced.replica.detail(&action.id).await.unwrap();
    assert_eq!(shown.action.headline, honest.action.headline);
}

#[tokio::test]
async fn a_gates_own_labels_cannot_hide_characters() {
    let mut synced = Synced::start().await;
    synced.relay.set(Fault::Cut);
    let action = synced.serve.stage_write("a.txt", "x").await;
    synced.serve.kill().await;
    synced.serve.alter_database("UPDATE actions SET subject = 'a' || char(27, 10) || 'b'").await;
    synced.serve.restart().await;
    synced.until_offline().await;
    synced.relay.set(Fault::None);
    synced.until(|link| *link == Link::Live).await;
    assert_eq!(synced.replica.action(&action.id).await.unwrap().headline.subject, "a⟨U+001B⟩↵b");
}

fn copy_files(from: &Path, to: &Path) {
    let _ = fs::remove_dir_all(to);
    fs::create_dir(to).unwrap();
    for file in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|it| it.path().is_file()) {
        fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
}

#[tokio::test]
async fn a_cut_or_rewritten_log_is_reported_until_the_operator_accepts_it() {
    let mut synced = Synced::start().await;
    assert_eq!(synced.replica.accept_new_log().await.unwrap_err().code, "wrong_state");
    let (home, backup) = (synced.serve.home(), synced.serve.sandbox.path().join("backup"));
    let kept = synced.serve.stage_write("kept.txt", "x").await;
    synced.serve.kill().await;
    copy_files(&home, &backup);
    synced.serve.restart().await;
    for number in 0..10 {
        synced.serve.stage_write(&format!("lost-{number}.txt"), "x").await;
    }
    assert_eq!(synced.in_step().await, 11);

    synced.serve.kill().await;
    copy_files(&backup, &home);
    synced.serve.restart().await;
    synced.until(|link| *link == Link::LogCut).await;
    assert_eq!(synced.approve(&kept).await.unwrap_err().code, "tampered");

    for number in 0..15 {
        synced.serve.stage_write(&format!("new-{number}.txt"), "x").await;
    }
    synced.reopen().await;
    synced.until(|link| *link == Link::LogRewritten).await;
    assert_eq!(synced.copied().await.len(), 11, "the copy is the evidence, and is left as it was");

    let mut changes = synced.replica.changes(synced.replica.head().seq);
    synced.replica.accept_new_log().await.unwrap();
    assert!(changes.next().await.unwrap().is_empty());
    assert_eq!(synced.in_step().await, 16);
    synced.approve(&kept).await.unwrap();
    assert_eq!(synced.serve.read("kept.txt").unwrap(), "x");
}

#[tokio::test]
async fn an_entry_edited_while_the_copy_was_away_breaks_the_chain() {
    let mut synced = Synced::start().await;
    synced.relay.set(Fault::Cut);
    synced.until_offline().await;
    for name in ["a.txt", "b.txt", "c.txt"] {
        synced.serve.stage_write(name, "x").await;
    }
    synced.serve.kill().await;
    let edit = "UPDATE audit SET line = replace(line, 'agent:builder', 'agent:other')
        WHERE seq = (SELECT min(seq) FROM actions)";
    synced.serve.alter_database(edit).await;
    synced.serve.restart().await;
    synced.relay.set(Fault::None);
    synced.until(|link| *link == Link::LogRewritten).await;
    assert!(synced.copied().await.is_empty());
}

#[tokio::test]
async fn a_key_that_the_gate_no_longer_knows_is_reported() {
    let mut synced = Synced::start().await;
    let other = json!([{ "name": "other", "public_key": system::new_key().public() }]);
    synced.change_settings(|settings| settings["operators"] = other).await;
    synced.until(|link| *link == Link::Revoked).await;
}

#[tokio::test]
async fn a_gate_that_cannot_prove_the_pinned_key_is_reported() {
    let mut synced = Synced::start().await;
    let gate =
        GateInfo { public_key: system::new_key().public(), ..synced.operator.gate().clone() };
    let signer = synced.serve.signer.clone();
    synced.operator = Operator::pinned(&synced.relay.url, None, gate, signer).unwrap();
    synced.reopen().await;
    synced.until(|link| *link == Link::KeyChanged).await;
}
