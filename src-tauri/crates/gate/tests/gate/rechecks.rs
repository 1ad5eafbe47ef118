//! What is looked at again between a good mark and its effect.

use std::fs;

use countersign_core::State;
use countersign_gate::{BackendSettings, ConnectorSettings, ConnectorType, Query, Secret};
use countersign_tests::backends::Portal;
use countersign_tests::wait_for;
use serde_json::json;

use crate::fixture::Fixture;
use crate::outcomes::stage_command;

#[tokio::test]
async fn what_has_moved_or_left_the_scope_is_stopped_with_the_reason() {
    let f = Fixture::new().await;
    let moved = f.stage_write("site/a", "new").await.unwrap();
    let barred = f.stage_write("site/b", "new").await.unwrap();
    f.put("site/a", "theirs");
    let stale = f.approve(&moved).await;
    assert_eq!(stale.state, State::Stale);
    assert!(stale.reason.unwrap().ends_with("has been created"));

    f.configure(|settings| settings.agents[0].kinds = Some(Vec::new())).await;
    let refused = f.approve(&barred).await;
    assert_eq!(refused.state, State::Refused);
    assert!(refused.reason.unwrap().contains("may not stage file.write"));
    assert_eq!((f.read("site/a").unwrap().as_str(), f.read("site/b")), ("theirs", None));
}

#[tokio::test]
async fn a_row_altered_to_another_kind_or_performer_runs_nothing() {
    for change in ["kind = 'file.delete'", "performer = 'agent'"] {
        let f = Fixture::new().await;
        let staged = f.stage_write("site/a", "new").await.unwrap();
        f.tamper(&format!("UPDATE actions SET {change}")).await;
        assert_eq!(f.try_approve(&staged).await.unwrap_err().code(), "tampered");
        assert_eq!(f.read("site/a"), None);
    }
}

#[tokio::test]
async fn a_command_is_stale_without_its_own_folder_and_refused_without_leave() {
    let f = Fixture::new().await;
    for folder in ["site/gone", "site/linked"] {
        fs::create_dir(f.at(folder)).unwrap();
    }
    let gone = stage_command(&f, "site/gone").await;
    let linked = stage_command(&f, "site/linked").await;
    let barred = stage_command(&f, "site").await;
    fs::remove_dir(f.at("site/gone")).unwrap();
    fs::remove_dir(f.at("site/linked")).unwrap();
    std::os::unix::fs::symlink(f.at("site"), f.at("site/linked")).unwrap();
    assert_eq!(f.approve(&gone).await.state, State::Stale);
    assert_eq!(f.approve(&linked).await.state, State::Stale);

    f.configure(|settings| settings.agents[0].commands = false).await;
    assert_eq!(f.approve(&barred).await.state, State::Refused);
    assert_eq!(f.read("site/ran"), None);
}

#[tokio::test]
async fn rules_read_the_facts_that_a_backend_gives_at_approval() {
    let f = Fixture::new().await;
    f.put("outside/prices.csv", "SKU,Price,Cost\nmug,100.00,50.00\n");
    let csv = Some(f.at("outside/prices.csv"));
    let list = BackendSettings { csv, provenance: false, ..BackendSettings::new("list", "") };
    f.configure(|settings| settings.backends.push(list)).await;
    let rule = "{id: thin, effect: deny, when: 'double(facts.margins.mug.after) < 10'}";
    f.gate.save_policy(&f.signer, format!("rules: [{rule}]")).await.unwrap();
    let cut = json!({"items": [{"id": "mug", "price": "90.00"}]});
    let staged = f.stage("list.price_update", cut).await.unwrap();
    assert_eq!(staged.state, State::Staged);

    let dearer = "SKU,Price,Cost\nmug,100.00,85.00\n";
    f.put("outside/prices.csv", dearer);
    assert_eq!(f.approve(&staged).await.state, State::Refused);
    assert_eq!(f.read("outside/prices.csv").unwrap(), dearer);
}

#[tokio::test]
async fn what_a_connector_staged_is_approved_first_and_then_begun_with_its_batch() {
    let (f, portal) = (Fixture::new().await, Portal::start().await);
    // A test cannot set a variable of its own process, so one that is set stands for the secret.
    portal.desk().sessions.push(std::env::var("PATH").unwrap());
    portal.desk().pending.push(Portal::repricing("c1", 90));
    let (url, session) = (portal.url.clone(), Some(Secret::Env("PATH".into())));
    let shop = ConnectorSettings::new("shop".into(), ConnectorType::MerchantPortal, url, session);
    f.configure(|settings| settings.connectors.push(shop)).await;
    let listed = async || f.gate.list(&Query::default()).await.unwrap().actions.pop();
    let card = wait_for("its card", listed).await;

    f.approve(&card).await;
    assert_eq!(f.events(&card).await, ["approve", "begin", "finish"]);
    assert_eq!(portal.desk().sent, ["apply c1"]);
}
