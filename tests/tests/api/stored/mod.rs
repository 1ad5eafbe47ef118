//! The data that each released version wrote, in `tests/fixtures`, opens whole with this one.

mod contents;
mod writer;

use std::fs;
use std::path::{Path, PathBuf};

use countersign_client::home::{self, Home};
use countersign_client::keystore::Keystore;
use countersign_client::operator::Operator;
use countersign_client::pairing::Paired;
use countersign_client::signer::Signer;
use countersign_client::{Link, system};
use countersign_core::mark::Decision;
use countersign_core::{Action, Digest, State};
use countersign_gate::{Gate, OperatorSettings, Options, Source};
use countersign_tests::serve::remote::PASSPHRASE;
use countersign_tests::serve::{AGENT, OPERATOR, Sandbox, Serve};
use countersign_tests::servers::{BEARER, ENDPOINT, Security, Server};
use countersign_tests::{request, wait_until};
use serde_json::{Value, json};

use crate::support::{refused, tool_call};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");
/// The idempotency key of the server's [`tool_call`], which waits.
const KEY: &str = "first-try";

fn fixtures() -> Vec<PathBuf> {
    let all = Vec::from_iter(fs::read_dir(FIXTURES).unwrap().map(|it| it.unwrap().path()));
    assert!(!all.is_empty());
    all
}

/// Leaves out what lasts only while a program runs.
fn copy(from: &Path, to: &Path) -> Home {
    Home::at(to).create().unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else if !from.extension().is_some_and(|it| it == "lock" || it == "url") {
            home::write_private(&to, &fs::read(from).unwrap()).unwrap();
        }
    }
    Home::at(to)
}

async fn open_as_desktop(home: &Home, signer: &Signer) -> Gate {
    let owner = OperatorSettings { name: signer.name.clone(), public_key: signer.key.public() };
    Gate::open(Options::new(home.clone(), Source::Signed(owner))).await.unwrap()
}

/// With no settings, so that it calls none of the services that the fixture was written with.
async fn open_as_server(home: &Home) -> Gate {
    let settings = home.path().with_file_name("empty.yaml");
    fs::write(&settings, "{}").unwrap();
    Gate::open(Options::new(home.clone(), Source::File(settings))).await.unwrap()
}

fn expected(fixture: &Path, part: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture.join(format!("{part}.json"))).unwrap()).unwrap()
}

async fn only(operator: &Operator, state: State, kind: &str) -> Action {
    let actions = operator.list(&[state], None).await.unwrap().actions;
    actions.into_iter().find(|action| action.kind == kind).unwrap()
}

#[tokio::test]
async fn each_stored_desktop_reads_back_and_keeps_to_its_policy_and_grants() {
    for fixture in fixtures() {
        let sandbox = Sandbox::default();
        let home = copy(&fixture.join("desktop"), &sandbox.home());
        let signer = Keystore::new(home.clone()).unlock(OPERATOR, PASSPHRASE.into()).unwrap();
        let gate = open_as_desktop(&home, &signer).await;
        contents::check(&gate, &home, &expected(&fixture, "desktop")).await;

        let link = Link::load(&home, AGENT).unwrap();
        assert_eq!(link.gate_key, Some(gate.info().public_key));
        assert_eq!(gate.settings().agents[0].token_sha256, Digest::of(link.token));
        let sites = [("blog", State::Approved), ("bank", State::Refused), ("new", State::Staged)];
        for (site, state) in sites {
            let deploy = request("tool.deploy", json!({"site": site, "run": system::new_id()}));
            assert_eq!(gate.stage(AGENT, deploy, None).await.unwrap().state, state);
        }
        gate.close().await;
    }
}

#[tokio::test]
async fn each_stored_server_reads_back() {
    for fixture in fixtures() {
        let sandbox = Sandbox::default();
        let home = copy(&fixture.join("server"), &sandbox.home());
        let gate = open_as_server(&home).await;
        contents::check(&gate, &home, &expected(&fixture, "server")).await;
        gate.close().await;
    }
}

#[tokio::test]
async fn each_stored_server_takes_up_its_work_with_its_paired_operator() {
    for fixture in fixtures() {
        let sandbox = Sandbox::default();
        let callbacks = Server::http(Security::Plain).await;
        copy(&fixture.join("server"), &sandbox.home());
        let desktop = copy(&fixture.join("desktop"), &sandbox.path().join("desktop"));
        let wrapper = ["env", &format!("BILLING_TOKEN={BEARER}")];
        let serve = Serve::start_in(sandbox, &wrapper, |settings| {
            settings["endpoints"] = callbacks.as_endpoints();
            settings["agents"][0]["callback"] = ENDPOINT.into();
        })
        .await;
        let paired = Paired { url: serve.url.clone(), ..Paired::all(&desktop).unwrap().remove(0) };
        let operator = paired.unlock(&desktop, PASSPHRASE.into()).await.unwrap();

        let waiting = serve.agent.stage_once(&tool_call(), KEY).await.unwrap().action;
        assert_eq!(waiting.id, only(&operator, State::Staged, "tool.deploy").await.id);
        operator.decide(&waiting.id, waiting.hash, Decision::Approve, None).await.unwrap();
        for approved in [only(&operator, State::Approved, "tool.refund").await, waiting] {
            serve.agent.redeem(&approved.id, approved.hash).await.unwrap();
        }
        let spent = only(&operator, State::Released, "tool.Read").await;
        refused(serve.agent.redeem(&spent.id, spent.hash).await, 409, "already_redeemed");

        let untold = only(&operator, State::Discarded, "file.write").await.id;
        wait_until("the callback that was left to post", async || {
            callbacks.received().iter().any(|post| post["body"].as_str().unwrap().contains(&untold))
        })
        .await;
        serve.verify_audit(paired.public_key).await;
    }
}
