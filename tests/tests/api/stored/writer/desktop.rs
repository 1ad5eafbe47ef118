//! What only a desktop stores: its key, signed settings and policy, grants and connections.

use std::fs;
use std::num::NonZeroU32;
use std::time::Duration;

use countersign_client::home::Home;
use countersign_client::keystore::Keystore;
use countersign_client::signer::Signer;
use countersign_client::{Link, system};
use countersign_core::mark::{Decision, Subject};
use countersign_core::policy::Grant;
use countersign_core::{Action, State};
use countersign_gate::{AgentSettings, OWN_AGENT, Query};
use countersign_tests::serve::remote::PASSPHRASE;
use countersign_tests::serve::{AGENT, OPERATOR, Sandbox};
use countersign_tests::{file_write, request, wait_for};
use serde_json::json;

use crate::stored::open_as_desktop;

const POLICY: &str = "\
id: stored
timezone: Europe/Berlin
rules:
  - id: not-the-bank
    effect: deny
    actions: [tool.deploy]
    when: args.site == 'bank'
";

pub async fn write(sandbox: &Sandbox) -> (Home, Signer) {
    let (home, token) = (Home::at(sandbox.home()), system::new_token());
    let signer = Keystore::new(home.clone()).create_in_file(OPERATOR, PASSPHRASE.into()).unwrap();
    let gate = open_as_desktop(&home, &signer).await;
    let approve = async |action: Action| {
        let subject = Subject { gate: &gate.info().id, action: &action.id, hash: action.hash };
        let mark = signer.mark(subject, Decision::Approve, None);
        assert_eq!(gate.decide(&action.id, &mark).await.unwrap().action.state, State::Applied);
    };
    let first_run = gate.edit_settings(&signer, |settings| {
        settings.agents.push(AgentSettings::new(AGENT, &token));
        settings.workspaces.push(sandbox.workspace());
        settings.retention_days = NonZeroU32::new(1);
    });
    first_run.await.unwrap();
    gate.save_policy(&signer, POLICY.into()).await.unwrap();
    let gate_key = Some(gate.info().public_key);
    let link = Link { agent: AGENT.into(), token, url: None, gate_key, gated_servers: Vec::new() };
    link.save(&home, AGENT).unwrap();

    approve(gate.stage(AGENT, file_write("old.txt", "forgotten\n"), None).await.unwrap()).await;
    let in_two_days = system::now().plus(Duration::from_secs(2 * 24 * 60 * 60));
    assert_eq!(gate.purge(in_two_days).await.unwrap(), 1);
    let grant = Grant {
        id: "grant-blog".into(),
        agent: AGENT.into(),
        kind: "tool.deploy".into(),
        when: "args.site == 'blog'".into(),
        instead_of: Vec::new(),
        session: None,
        until: None,
        granted_at: system::now(),
        about: "deploy".into(),
    };
    let granting = gate.edit_settings(&signer, |settings| {
        settings.grants.push(grant);
        // Or it would purge the rest on a later day.
        settings.retention_days = None;
    });
    granting.await.unwrap();
    for site in ["blog", "bank", "shop"] {
        gate.stage(AGENT, request("tool.deploy", json!({"site": site})), None).await.unwrap();
    }

    let _watching = gate.watch_settings_file(signer.clone());
    let mut edited = (*gate.settings()).clone();
    edited.agents[0].max_waiting = Some(50);
    fs::write(home.settings(), edited.to_yaml()).unwrap();
    let own = Query { agent: Some(OWN_AGENT.into()), ..Query::default() };
    approve(wait_for("the edit", async || gate.list(&own).await.unwrap().actions.pop()).await)
        .await;

    approve(gate.stage(AGENT, file_write("menu.txt", "Crème brûlée\n"), None).await.unwrap()).await;
    let search = Query { text: Some("creme".into()), ..Query::default() };
    assert_eq!(gate.count(&search).await.unwrap(), 1);
    gate.close().await;
    (home, signer)
}
