//! The story against a real gate, with an operator who edits.

use std::net::Ipv4Addr;

use countersign_client::home::Home;
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::Json;
use countersign_core::mark::{Decision, Subject};
use countersign_demo::{Chapter, Story};
use countersign_gate::http::{self, Routes};
use countersign_gate::{Gate, OperatorSettings, Options, Query, Settings, Source};
use serde_json::json;
use tokio::sync::mpsc;

async fn approve_edit(gate: &Gate, signer: &Signer, kind: &str, field: &str, value: &str) {
    let actions = gate.list(&Query::default()).await.unwrap().actions;
    let action = actions.iter().find(|action| action.kind == kind).unwrap();
    let mut args = gate.detail(&action.id).await.unwrap().canonical.read().unwrap().args;
    let Json::Object(fields) = &mut args else { panic!("arguments are an object") };
    fields.insert(field.into(), Json::of(&json!(value)));
    let edit = gate.edit(&action.id, action.hash, args, &signer.name).await.unwrap();
    let subject = Subject { gate: &gate.info().id, action: &edit.id, hash: edit.hash };
    gate.decide(&edit.id, &signer.mark(subject, Decision::Approve, None)).await.unwrap();
}

#[tokio::test]
async fn the_agents_and_their_sinks_go_by_the_operators_edits() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = folder.path().join("scratch");
    let signer = Signer { name: "you".into(), key: system::new_key() };
    let operator = OperatorSettings { name: signer.name.clone(), public_key: signer.key.public() };
    let mut settings = Settings { operators: vec![operator.clone()], ..Settings::default() };
    let options = Options::new(Home::at(folder.path().join("home")), Source::Signed(operator));
    let gate = Gate::open(options).await.unwrap();
    let signers = [signer.key.public(), gate.info().public_key];
    let story = Story::prepare(Chapter::Code, &scratch, signers).await.unwrap();
    story.grant(&mut settings);
    gate.edit_settings(&signer, |empty| *empty = settings).await.unwrap();
    gate.save_policy(&signer, story.policy().into()).await.unwrap();
    let listener = http::bind((Ipv4Addr::LOCALHOST, 0).into()).await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(http::serve(gate.clone(), listener, Routes::Agent, std::future::pending()));
    let (speak, mut turns) = mpsc::unbounded_channel();
    tokio::spawn(async move { story.play(&url, |turn| drop(speak.send(turn))).await });
    let opening = turns.recv().await.unwrap();
    assert!(opening[0].text.starts_with("A rule let me save my notes"), "{}", opening[0].text);
    assert!(scratch.join("notes/shipping.md").exists());
    assert!(opening[1].text.ends_with("up to $100, and this is $900."), "{}", opening[1].text);

    approve_edit(&gate, &signer, "email.send", "to", "other@mail.example").await;
    let turn = turns.recv().await.unwrap();
    assert!(turn[0].text.contains("for other@mail.example, accounts@"), "{}", turn[0].text);
    assert!(turn[1].text.starts_with("You edited the apology (to)."), "{}", turn[1].text);

    approve_edit(&gate, &signer, "tool.helpdesk.update_ticket", "status", "pending").await;
    assert!(turns.recv().await.unwrap()[0].text.contains("(status)"));
    assert!(std::fs::read_to_string(scratch.join("tickets.jsonl")).unwrap().contains("pending"));
}
