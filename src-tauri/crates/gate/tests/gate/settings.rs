use std::time::Duration;

use countersign_core::mark::Decision;
use countersign_core::{Action, Flag, State};
use countersign_gate::{AgentSettings, Settings};
use serde_json::json;

use crate::fixture::{AGENT, Fixture};

async fn edit_on_disk(f: &Fixture) -> Action {
    let mut changes = f.gate.changes(f.gate.head().seq);
    let yaml = f.read("home/settings.yaml").unwrap();
    f.put("home/settings.yaml", yaml.replace("/site", "/outside"));
    let arrived = tokio::time::timeout(Duration::from_secs(60), changes.next()).await;
    arrived.unwrap().unwrap().remove(0).action
}

#[tokio::test]
async fn an_edit_on_disk_grants_nothing_until_it_is_approved() {
    let mut f = Fixture::new().await;
    f.gate.watch_settings_file(f.signer.clone());
    let offered = edit_on_disk(&f).await;
    assert_eq!(offered.flags, [Flag::Sensitive]);
    assert!(f.stage_write("outside/a", "new").await.is_err());

    assert_eq!(f.approve(&offered).await.state, State::Applied);
    f.reopen().await.unwrap();
    assert_eq!(f.gate.settings().workspaces, [f.at("outside")]);
}

#[tokio::test]
async fn a_discarded_edit_is_taken_out_of_the_file() {
    let f = Fixture::new().await;
    f.gate.watch_settings_file(f.signer.clone());
    let before = f.read("home/settings.yaml");
    let offered = edit_on_disk(&f).await;
    f.gate.decide(&offered.id, &f.mark(&offered, Decision::Discard)).await.unwrap();
    let restored = async {
        while f.read("home/settings.yaml") != before {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), restored).await.unwrap();
    assert_eq!(f.gate.settings().workspaces, [f.at("site")]);
}

#[tokio::test]
async fn a_file_that_does_not_load_is_reported_and_changes_nothing() {
    let f = Fixture::new().await;
    f.put("home/settings.yaml", "agents: []\nworkspace: [/]\n");
    let mut problem = f.gate.watch_settings_file(f.signer.clone());
    let cause = problem.wait_for(Option::is_some).await.unwrap().clone().unwrap();
    assert!(cause.contains("line 2"), "{cause}");
    assert_eq!(f.gate.settings().agents.len(), 1);
}

#[tokio::test]
async fn a_pause_stops_approvals_and_redemptions_and_outlasts_a_restart() {
    let mut f = Fixture::new().await;
    let call = f.approve(&f.stage("tool.pay", json!({})).await.unwrap()).await;
    f.configure(|settings| settings.paused = true).await;
    f.reopen().await.unwrap();
    let write = f.stage_write("site/a", "new").await.unwrap();
    assert_eq!(f.try_approve(&write).await.unwrap_err().code(), "paused");
    assert_eq!(f.gate.redeem(AGENT, &call.id, call.hash).await.unwrap_err().code(), "paused");

    f.configure(|settings| settings.paused = false).await;
    assert_eq!(f.read("site/a"), None);
    assert_eq!(f.approve(&write).await.state, State::Applied);
    assert_eq!(f.gate.redeem(AGENT, &call.id, call.hash).await.unwrap().state, State::Released);
}

#[tokio::test]
async fn a_revoked_agent_leaves_nothing_to_a_new_one_of_its_name() {
    let f = Fixture::new().await;
    let write = f.stage_write("site/a", "new").await.unwrap();
    let call = f.approve(&f.stage("tool.pay", json!({})).await.unwrap()).await;
    f.configure(|settings| settings.agents[0] = AgentSettings::new(AGENT, "other")).await;
    for action in [write, call] {
        assert_eq!(f.gate.action(&action.id).await.unwrap().state, State::Refused);
    }
}

#[tokio::test]
async fn a_hand_edit_is_kept_when_the_window_rewrites_the_file() {
    let f = Fixture::new().await;
    f.put("home/settings.yaml", "workspace: [half done");
    f.configure(|settings| settings.paused = true).await;
    f.configure(|settings| settings.paused = false).await;
    assert_eq!(f.read("home/settings.yaml.bak").unwrap(), "workspace: [half done");
}

#[tokio::test]
async fn agents_that_wait_in_the_file_outlast_other_changes_and_none_comes_back() {
    let f = Fixture::new().await;
    let agent = |name| AgentSettings::new(name, name);
    f.configure(|settings| settings.agents.extend(["undone", "revoked"].map(agent))).await;
    let mut file = Settings::clone(&f.gate.settings());
    file.agents[2].commands = true;
    file.agents.remove(1);
    file.agents.extend(["new", "both"].map(agent));
    f.put("home/settings.yaml", file.to_yaml());

    let own = AgentSettings::new("both", "the window's");
    f.configure(|settings| settings.paused = true).await;
    f.configure(|settings| settings.agents[2] = own.clone()).await;
    let (in_force, file) =
        (f.gate.settings(), Settings::load(&f.at("home/settings.yaml")).unwrap());
    assert_eq!(in_force.agents[1..], [agent("undone"), own.clone()]);
    assert_eq!(file.agents[1..], [own, agent("new")]);
    assert!(file.paused && f.read("home/settings.yaml.bak").is_none());
}
