//! Agents and operators are added and revoked while the gate runs.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use countersign_client::agent::Agent;
use countersign_client::home::Home;
use countersign_client::operator::Operator;
use countersign_client::pairing::{Paired, pair};
use countersign_client::signer::Signer;
use countersign_client::system;
use countersign_core::{Digest, State};
use countersign_tests::command::Ended;
use countersign_tests::fleet::Fleet;
use countersign_tests::postgres::Postgres;
use countersign_tests::serve::remote::PASSPHRASE;
use countersign_tests::serve::{AGENT, Sandbox, Serve};
use countersign_tests::{PATIENCE, wait_until};
use futures_util::StreamExt;
use tokio::time::timeout;

/// What the command printed, or its error.
async fn admin(sandbox: &Sandbox, args: &[&str]) -> Result<String, String> {
    let Ended { code, out, err } = sandbox.admin(args).await;
    if code == Some(0) { Ok(out.trim().to_owned()) } else { Err(err.trim().to_owned()) }
}

async fn is_known(agent: &Agent) -> bool {
    agent.list(&[], None).await.is_ok()
}

#[tokio::test]
async fn an_agent_is_added_and_revoked_without_a_restart() {
    let serve = Serve::start().await;
    let token = admin(&serve.sandbox, &["agent", "add", "ci", "--kind", "file.*"]).await.unwrap();
    let ci = Agent::new(&serve.url, &token).unwrap();
    wait_until("the new agent", async || is_known(&ci).await).await;
    let listed = admin(&serve.sandbox, &["agent", "list"]).await.unwrap();
    assert!(listed.contains(r#"ci       kinds: ["file.*"]"#), "{listed}");
    let twice = admin(&serve.sandbox, &["agent", "add", "ci"]).await.unwrap_err();
    assert!(twice.contains("two agents are named ci"), "{twice}");

    // What it left waiting does not pass to the next agent of that name.
    let left = serve.stage_write("a.txt", "hello").await;
    admin(&serve.sandbox, &["agent", "revoke", AGENT]).await.unwrap();
    admin(&serve.sandbox, &["agent", "add", AGENT]).await.unwrap();
    let state = async || serve.operator.detail(&left.id).await.unwrap().action.state;
    wait_until("its action to be refused", async || state().await == State::Refused).await;
    assert_eq!(serve.agent.list(&[], None).await.unwrap_err().code(), "unauthorized");
    assert!(is_known(&ci).await);
    assert!(admin(&serve.sandbox, &["agent", "revoke", "nobody"]).await.is_err());
}

#[tokio::test]
async fn a_listed_operator_is_added_and_revoked_without_a_restart() {
    let serve = Serve::start().await;
    let signer = Signer { name: "bot".into(), key: system::new_key() };
    let key = signer.key.public().to_string();
    admin(&serve.sandbox, &["operator", "add", "bot", "--key", &key]).await.unwrap();
    let twin = admin(&serve.sandbox, &["operator", "add", "twin", "--key", &key]).await;
    assert!(twin.unwrap_err().contains("another operator's key"));
    assert!(admin(&serve.sandbox, &["invite", "bot"]).await.unwrap_err().contains("already"));
    let bot = Operator::connect(&serve.url, signer).await.unwrap();
    wait_until("the new operator", async || bot.health().await.is_ok()).await;
    let events = bot.events(0).await.unwrap();

    admin(&serve.sandbox, &["operator", "revoke", "bot"]).await.unwrap();
    timeout(PATIENCE, events.count()).await.expect("the stream ends");
    assert_eq!(bot.health().await.unwrap_err().code(), "unauthorized");
    serve.operator.health().await.unwrap();
}

#[tokio::test]
async fn every_process_sees_a_pairing_and_its_end_at_once() {
    let postgres = Postgres::start();
    let mut fleet = Fleet::on(postgres.url()).await;
    fleet.sandbox.database = Some(postgres.url());
    fs::write(fleet.sandbox.settings(), fleet.settings.to_string()).unwrap();
    let (one, two) = tokio::join!(fleet.start(), fleet.start());
    let line = admin(&fleet.sandbox, &["invite", "remote", "--url", &one.url]).await.unwrap();
    let home = Home::at(fleet.sandbox.path().join("laptop"));
    let paired = pair(&home, &line.parse().unwrap(), PASSPHRASE.into(), false).await.unwrap();
    let elsewhere = Paired { url: two.url.clone(), ..paired };
    let operator = elsewhere.unlock(&home, PASSPHRASE.into()).await.unwrap();
    operator.health().await.unwrap();

    admin(&fleet.sandbox, &["operator", "revoke", "remote"]).await.unwrap();
    assert_eq!(operator.health().await.unwrap_err().code(), "unauthorized");
}

#[tokio::test]
async fn a_file_that_does_not_load_replaces_nothing() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a.txt", "hello").await;
    for (earlier, text) in ["agents: [", "", "agnets: []"].into_iter().enumerate() {
        fs::write(serve.sandbox.settings(), text).unwrap();
        wait_until("the file to be refused", async || {
            serve.audit().await.iter().filter(|it| it.record.event == "refuse_settings").count()
                > earlier
        })
        .await;
        assert_eq!(serve.latest(&action).await.state, State::Staged);
    }
    assert!(admin(&serve.sandbox, &["agent", "add", "ci"]).await.unwrap_err().contains("line 1"));
    assert_eq!(serve.approve(&action).await.action.state, State::Applied);
}

#[tokio::test]
async fn the_file_stays_as_it_was_typed() {
    let sandbox = Sandbox::default();
    let hash = Digest::of("old").to_string();
    // The file as typed, after `ci` is added, and after `old` is then revoked.
    for versions in [
        [
            "# Gate é\nagents: # who stages\n  # the first\n  - name: old # mine\n    token_sha256: HASH\n    kinds:\n\n# folders\nworkspaces: []\n",
            "# Gate é\nagents: # who stages\n  # the first\n  - name: old # mine\n    token_sha256: HASH\n    kinds:\n  - NEW\n\n# folders\nworkspaces: []\n",
            "# Gate é\nagents: # who stages\n  # the first\n  - NEW\n\n# folders\nworkspaces: []\n",
        ],
        [
            "\u{feff}agents:\r\n- {name: old, token_sha256: HASH}",
            "\u{feff}agents:\r\n- {name: old, token_sha256: HASH}\r\n- NEW\r\n",
            "\u{feff}agents:\r\n- NEW\r\n",
        ],
        [
            "agents: [{name: old, token_sha256: \"HASH\"}]  # one line\n",
            "agents: [{name: old, token_sha256: \"HASH\"}, NEW]  # one line\n",
            "agents: [NEW]  # one line\n",
        ],
        ["# nothing yet", "# nothing yet\nagents:\n  - NEW\n", ""],
        ["agents:\n  # - none\npaused: true\n", "agents:\n  - NEW\n  # - none\npaused: true\n", ""],
        ["agents: [] # none\n", "agents: [NEW] # none\n", ""],
        ["{\"paused\": true}", "{\"agents\": [NEW], \"paused\": true}", ""],
    ] {
        let [typed, added, revoked] = versions.map(|text| text.replace("HASH", &hash));
        fs::write(sandbox.settings(), &typed).unwrap();
        fs::set_permissions(sandbox.settings(), PermissionsExt::from_mode(0o640)).unwrap();
        let token = admin(&sandbox, &["agent", "add", "ci"]).await.expect(&typed);
        let entry = format!(r#"{{"name":"ci","token_sha256":"{}"}}"#, Digest::of(token));
        let file = || fs::read_to_string(sandbox.settings()).unwrap().replace(&entry, "NEW");
        assert_eq!(file(), added);
        if !revoked.is_empty() {
            admin(&sandbox, &["agent", "revoke", "old"]).await.expect(&added);
            assert_eq!(file(), revoked);
        }
        admin(&sandbox, &["agent", "revoke", "ci"]).await.expect(&added);
        assert_eq!(admin(&sandbox, &["agent", "list"]).await.unwrap(), "");
        assert_eq!(sandbox.settings().metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[tokio::test]
async fn commands_at_the_same_time_lose_no_agent() {
    let sandbox = Sandbox::default();
    fs::write(sandbox.settings(), "").unwrap();
    let add = async |name| admin(&sandbox, &["agent", "add", name]).await.unwrap();
    futures_util::future::join_all(["a", "b", "c", "d", "e", "f"].map(add)).await;
    assert_eq!(admin(&sandbox, &["agent", "list"]).await.unwrap().lines().count(), 6);
}
