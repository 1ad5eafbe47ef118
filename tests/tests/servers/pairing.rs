//! Invitations, the two keys, and the pinned gate.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::{HeaderMap, Method, Uri, header};
use countersign_client::home::Home;
use countersign_client::operator::Operator;
use countersign_client::pairing::wire::{Enrolment, Proof};
use countersign_client::pairing::{Invitation, PairError, Paired, pair};
use countersign_client::signer::Signer;
use countersign_client::{system, transport};
use countersign_core::api::GateInfo;
use countersign_core::lifecycle::Verdict;
use countersign_core::mark::{Decision, Subject};
use countersign_core::{Json, State};
use countersign_tests::command::{run, run_with_input};
use countersign_tests::serve::Sandbox;
use countersign_tests::serve::remote::{PASSPHRASE, Remote};
use countersign_tests::{PATIENCE, wait_until};
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

fn laptop() -> (Sandbox, Home) {
    let sandbox = Sandbox::default();
    let home = Home::at(sandbox.home());
    (sandbox, home)
}

async fn try_pair(home: &Home, invitation: &Invitation) -> Result<Paired, PairError> {
    pair(home, invitation, PASSPHRASE.into(), false).await
}

async fn plain_gate() -> Remote {
    Remote::start_with(|settings| settings["tls"] = Value::Null).await
}

/// Pairs as the app does, with both keys in hand: the signing one, then the reading one.
async fn with_both_keys(gate: &Remote) -> [(Signer, Operator); 2] {
    let invitation: Invitation = gate.invite("ops").await.parse().unwrap();
    let [signing, reading] = [system::new_key(), system::new_key()];
    let enrolment = Enrolment {
        secret: invitation.secret,
        signing_key: signing.public(),
        reading_key: Some(reading.public()),
    };
    let http = transport::client(&gate.url.parse().unwrap()).unwrap();
    let answer = http.post(format!("{}/v1/pair", gate.url)).json(&enrolment).send().await;
    answer.unwrap().error_for_status().unwrap();
    let (id, public_key) = (invitation.gate_id, invitation.gate_key);
    let info = GateInfo { id, public_key, version: String::new() };
    [signing, reading].map(|key| {
        let signer = Signer { name: "ops".into(), key };
        (signer.clone(), Operator::pinned(&gate.url, None, info.clone(), signer).unwrap())
    })
}

async fn audit(gate: &Remote) -> String {
    let exported = gate.sandbox.command(&["audit", "export"]).output().await.unwrap();
    String::from_utf8(exported.stdout).unwrap()
}

#[tokio::test]
async fn an_operator_pairs_in_a_terminal_over_tls_and_approves() {
    let (mut gate, (laptop, home)) = (Remote::start().await, laptop());
    let line = gate.invite("ops").await;
    assert!(gate.admin(&["operator", "list"]).await.starts_with("ops  invited"));
    let typed = format!("\u{feff}{line}\r\n{PASSPHRASE}\r\n");
    run_with_input(laptop.command(&["pair", "--name", "staging"]), &typed).await.with_code(0);

    gate.restart().await;
    let paired = Paired::all(&home).unwrap().remove(0);
    assert_eq!((paired.name.as_str(), paired.reading_key), ("staging", None));
    let locked = paired.unlock(&home, "not the passphrase".into()).await.err().unwrap();
    assert_eq!(locked.code(), "wrong_passphrase");
    let operator = paired.unlock(&home, PASSPHRASE.into()).await.unwrap();
    let action = gate.stage_file("a.txt", "hello").await.action;
    let reply = operator.decide(&action.id, action.hash, Decision::Approve, None).await.unwrap();
    assert_eq!(reply.action.state, State::Applied);
    assert_eq!(fs::read_to_string(gate.sandbox.workspace().join("a.txt")).unwrap(), "hello");

    assert!(audit(&gate).await.contains(r#""event":"pair","actor":"operator:ops""#));
    let secret = line.parse::<Invitation>().unwrap().secret;
    for file in fs::read_dir(gate.sandbox.home()).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains(&secret));
    }
    run(laptop.command(&["pair", "--forget", "staging"])).await.with_code(0);
    assert!(!paired.folder(&home).exists());
}

#[tokio::test]
async fn of_two_who_race_for_an_invitation_one_is_enrolled() {
    let (gate, (_first, first), (_second, second)) = (Remote::start().await, laptop(), laptop());
    let invitation: Invitation = gate.invite("ops").await.parse().unwrap();
    let (winner, refusal, loser) =
        match tokio::join!(try_pair(&first, &invitation), try_pair(&second, &invitation)) {
            (Ok(winner), Err(refusal)) => (winner, refusal, second),
            (Err(refusal), Ok(winner)) => (winner, refusal, first),
            other => panic!("{other:?}"),
        };
    assert_eq!(refusal.code(), "invitation_refused");
    assert!(refusal.to_string().contains("has been used"), "{refusal}");
    assert_eq!(fs::read_dir(loser.paired_gates()).unwrap().count(), 0);
    assert_eq!(
        gate.admin(&["operator", "list"]).await,
        format!("ops  paired   {}", winner.signing_key)
    );
}

#[tokio::test]
async fn an_expired_replaced_or_withdrawn_invitation_is_refused() {
    let (gate, (_laptop, home)) = (Remote::start().await, laptop());
    let expired: Invitation =
        gate.admin(&["invite", "a", "--expires-in", "1ms"]).await.parse().unwrap();
    wait_until("it to expire", async || system::now().millis() > expired.expires.millis()).await;
    let replaced = gate.invite("b").await.parse().unwrap();
    let withdrawn = gate.invite("b").await.parse().unwrap();
    gate.admin(&["operator", "revoke", "b"]).await;
    for (invitation, cause) in
        [(expired, "expired"), (replaced, "replaced"), (withdrawn, "withdrawn")]
    {
        let refusal = try_pair(&home, &invitation).await.unwrap_err();
        assert_eq!(refusal.code(), "invitation_refused");
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
    assert_eq!(gate.admin(&["operator", "list"]).await, "");
}

#[tokio::test]
async fn an_invitation_survives_wrapping_but_not_cutting_or_a_path_for_an_id() {
    let line = Remote::start().await.invite("ops").await;
    let wrapped = format!("Here: `{}\r\n  {}`\n", &line[..70], &line[70..]);
    let invitation: Invitation = wrapped.parse().unwrap();
    assert_eq!(invitation.to_string(), line);
    let escaping = Invitation { gate_id: "../elsewhere".into(), ..invitation.clone() };
    let cleartext = Invitation { url: "http://gate.test".into(), ..invitation };
    for bad in [&line[..line.len() - 9], "", &escaping.to_string(), &cleartext.to_string()] {
        assert_eq!(bad.parse::<Invitation>().unwrap_err().code(), "bad_invitation");
    }
}

/// Passes everything on to `gate`, except the answer to an enrolment.
async fn losing_relay(gate: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let mut far = TcpStream::connect(&gate).await.unwrap();
            let (mut asked, mut answered, mut is_enrolling) = ([0; 4096], [0; 4096], false);
            loop {
                tokio::select! {
                    Ok(count @ 1..) = near.read(&mut asked) => {
                        is_enrolling |= asked.starts_with(b"POST /v1/pair");
                        far.write_all(&asked[..count]).await.unwrap();
                    }
                    Ok(count @ 1..) = far.read(&mut answered) => match is_enrolling {
                        true => break,
                        false => near.write_all(&answered[..count]).await.unwrap(),
                    },
                    else => break,
                }
            }
        }
    });
    url
}

#[tokio::test]
async fn a_failed_pairing_can_be_tried_again() {
    let (mut gate, (_laptop, home)) = (plain_gate().await, laptop());
    let invitation: Invitation = gate.invite("ops").await.parse().unwrap();
    let short = pair(&home, &invitation, "short".into(), false).await.unwrap_err();
    assert_eq!(short.code(), "short_passphrase");
    gate.kill().await;
    assert_eq!(try_pair(&home, &invitation).await.unwrap_err().code(), "unreachable");
    gate.restart().await;

    let relayed =
        Invitation { url: losing_relay(gate.address().into()).await, ..invitation.clone() };
    assert_eq!(try_pair(&home, &relayed).await.unwrap_err().code(), "unreachable");
    assert!(Paired::all(&home).unwrap().is_empty());
    let enrolled = gate.admin(&["operator", "list"]).await;
    let paired = try_pair(&home, &invitation).await.unwrap();
    assert_eq!(enrolled, format!("ops  paired   {}", paired.signing_key));

    // Pasting it once more is refused, and leaves the pairing as it is.
    assert_eq!(try_pair(&home, &invitation).await.unwrap_err().code(), "invitation_refused");
    paired.unlock(&home, PASSPHRASE.into()).await.unwrap().health().await.unwrap();
}

#[tokio::test]
async fn the_reading_key_can_only_read() {
    let gate = plain_gate().await;
    let [(_, signing), (reading_key, reader)] = with_both_keys(&gate).await;
    let action = gate.stage_file("a.txt", "hello").await.action;
    let (id, hash) = (action.id.as_str(), action.hash);
    assert_eq!(reader.detail(id).await.unwrap().canonical.hash(), hash);

    let refusals = [
        reader.decide(id, hash, Decision::Approve, None).await,
        reader.decide(id, hash, Decision::Discard, None).await,
        reader.edit(id, hash, Json::of(&json!({}))).await,
        reader.respond(id, hash, "no").await,
        reader.refresh(id).await,
        reader.undo(id).await,
        reader.settle(id, Verdict::Applied).await,
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap_err().code(), "read_only");
    }
    let subject = Subject { gate: &reader.gate().id, action: id, hash };
    let mark = reading_key.mark(subject, Decision::Approve, None);
    assert_eq!(signing.offer(id, mark).await.unwrap_err().code(), "bad_mark");
    assert_eq!(reader.list(&[State::Staged], None).await.unwrap().actions.len(), 1);
}

#[tokio::test]
async fn a_revoked_operator_is_refused_at_once_and_can_be_invited_again() {
    let (gate, (_laptop, home)) = (plain_gate().await, laptop());
    let [(_, signing), (_, reader)] = with_both_keys(&gate).await;
    let action = gate.stage_file("a.txt", "hello").await.action;
    signing.health().await.unwrap();
    let events = reader.events(0).await.unwrap();

    gate.admin(&["operator", "revoke", "ops"]).await;
    let approve = async || signing.decide(&action.id, action.hash, Decision::Approve, None).await;
    assert_eq!(approve().await.unwrap_err().code(), "unauthorized");
    assert_eq!(reader.health().await.unwrap_err().code(), "unauthorized");
    // Its token would have kept it open for longer than this.
    timeout(PATIENCE, events.count()).await.expect("the stream ends");
    wait_until("the audit entry", async || audit(&gate).await.contains("revoke_operator")).await;

    gate.pair(&home, "ops").await;
    assert_eq!(approve().await.unwrap_err().code(), "unauthorized");
    assert!(!gate.sandbox.workspace().join("a.txt").exists());
}

#[tokio::test]
async fn a_gate_that_was_set_up_anew_is_refused() {
    let (mut gate, (_laptop, home)) = (Remote::start().await, laptop());
    let operator = gate.pair(&home, "ops").await.unlock(&home, PASSPHRASE.into()).await.unwrap();
    gate.kill().await;
    fs::remove_dir_all(gate.sandbox.home()).unwrap();
    gate.sandbox.database = None;
    gate.restart().await;
    assert_eq!(operator.health().await.unwrap_err().code(), "gate_key_changed");
}

#[tokio::test]
async fn what_only_states_the_pinned_key_is_sent_no_secret_and_no_token() {
    let (gate, (_laptop, home)) = (plain_gate().await, laptop());
    let invitation: Invitation = gate.invite("ops").await.parse().unwrap();
    let (id, public_key) = (invitation.gate_id.clone(), invitation.gate_key);
    let info = GateInfo { id, public_key, version: String::new() };

    // It has the gate's id and key, and a true proof for an earlier challenge.
    let http = transport::client(&gate.url.parse().unwrap()).unwrap();
    let earlier = http.get(format!("{}/v1/gate/proof?challenge={}", gate.url, "0".repeat(64)));
    let Proof { signature } = earlier.send().await.unwrap().json().await.unwrap();
    let claims =
        json!({ "id": info.id, "public_key": public_key, "version": "1", "signature": signature });
    let got_more = Arc::new(AtomicBool::new(false));
    let noted = got_more.clone();
    let answer = move |method: Method, uri: Uri, headers: HeaderMap| async move {
        let is_proof = method == Method::GET && uri.path() == "/v1/gate/proof";
        noted.fetch_or(!is_proof || headers.contains_key(header::AUTHORIZATION), Ordering::SeqCst);
        axum::Json(claims)
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());

    let misled = Invitation { url: url.clone(), ..invitation };
    assert_eq!(try_pair(&home, &misled).await.unwrap_err().code(), "gate_key_changed");
    let signer = Signer { name: "ops".into(), key: system::new_key() };
    let operator = Operator::pinned(&url, None, info, signer).unwrap();
    assert_eq!(operator.health().await.unwrap_err().code(), "gate_key_changed");
    assert!(!got_more.load(Ordering::SeqCst));
}
