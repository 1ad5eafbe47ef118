//! One gate on PostgreSQL: its URL, and a database that goes away or changes under it.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use countersign_core::State;
use countersign_tests::fleet::{Fleet, counted};
use countersign_tests::postgres::{self, PASSWORD, Postgres};
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::{PATIENCE, file_write, wait_until};
use reqwest::Url;
use rustix::process::Signal;
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

async fn serve_on(url: String) -> Serve {
    Serve::start_in(Sandbox::on_postgres(url), &[], |_| {}).await
}

async fn printed(sandbox: &Sandbox, args: &[&str]) -> (bool, String) {
    let output = sandbox.command(args).output().await.unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[tokio::test]
async fn the_commands_read_the_database_and_no_file_is_made() {
    let server = Postgres::start();
    let serve = serve_on(server.url()).await;
    serve.approve(&serve.stage_write("a", "new").await).await;
    assert_eq!(serve.read("a").as_deref(), Some("new"));
    assert_eq!(serve.audit().await.last().unwrap().record.state, Some(State::Applied));
    let (_, report) = printed(&serve.sandbox, &["doctor", "--config", "settings.yaml"]).await;
    assert!(report.contains("intact up to entry") && !report.contains(PASSWORD), "{report}");
    assert!(!serve.home().join("gate.db").exists());
}

#[tokio::test]
async fn a_url_that_cannot_be_used_is_explained_without_its_password() {
    let mut server = Postgres::start();
    let sandbox = Sandbox::default();
    std::fs::write(sandbox.settings(), "agents: []").unwrap();
    let url = server.url();
    let says = async |url: &str, command: &str, cause: &str| {
        let args = Vec::from_iter(command.split(' ').chain(["--database", url]));
        let (succeeded, said) = printed(&sandbox, &args).await;
        assert!(!succeeded && said.contains(cause) && !said.contains("horse"), "{url}: {said}");
    };
    let serve = "serve --config settings.yaml --listen 127.0.0.1:0";
    for (url, cause) in [
        (url.replace(PASSWORD, "wrong-horse"), "password authentication failed"),
        (url.replace(PASSWORD, "12/horse"), "percent-encoded"),
        (url.replace(PASSWORD, "a#horse"), "percent-encoded"),
        (url.replace("postgres://", "postgress://"), "postgres://USER@HOST/NAME"),
        (format!("{url}?passwrd=horse"), "parameters can only be"),
        (format!("{url}?sslmode=require"), "TLS"),
        (server.url_of("absent"), "does not exist"),
    ] {
        for command in [serve, "audit export", "doctor --config settings.yaml"] {
            says(&url, command, cause).await;
        }
    }
    says(&url, "audit export", "no gate has used").await;
    let create = "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0";
    postgres::sql(&url, create);
    says(&server.url_of("latin"), serve, "ENCODING 'UTF8'").await;
    server.kill();
    says(&url, serve, "cannot connect to the PostgreSQL database postgres at 127.0.0.1").await;
}

#[tokio::test]
async fn the_gate_refuses_while_the_database_is_down_and_carries_on_after() {
    let mut server = Postgres::start();
    let serve = serve_on(server.url()).await;
    let first = serve.stage_write("a", "one").await;
    server.kill();
    let request = file_write("b", "two");
    let (staged, offered) = tokio::join!(
        serve.agent.stage(&request),
        serve.operator.offer(&first.id, serve.approval(&first))
    );
    assert!(staged.is_err() && offered.is_err());
    assert_eq!(serve.read("a"), None);

    server.restart();
    let (waited, _) = tokio::join!(serve.agent.get(&first.id, PATIENCE), serve.approve(&first));
    assert_eq!(waited.unwrap().action.state, State::Applied);
    // A restart that the gate did not notice costs no request.
    server.restart();
    assert_eq!(
        serve.approve(&serve.stage_write("b", "two").await).await.action.state,
        State::Applied
    );
    serve.audit().await;
}

#[tokio::test]
async fn a_database_that_went_back_in_time_is_not_written_to() {
    let mut server = Postgres::start();
    let serve = serve_on(server.url()).await;
    let action = serve.stage_write("a", "new").await;
    let copy = "CREATE SCHEMA old; CREATE TABLE old.actions AS TABLE actions";
    postgres::sql(&server.url(), copy);
    serve.approve(&action).await;
    std::fs::remove_file(serve.workspace().join("a")).unwrap();
    let rewind = "DELETE FROM audit WHERE seq > (SELECT max(seq) FROM old.actions);
        TRUNCATE actions, spent_marks; INSERT INTO actions TABLE old.actions";
    postgres::sql(&server.url(), rewind);
    server.restart();

    let refusal = serve.operator.offer(&action.id, serve.approval(&action)).await.unwrap_err();
    assert!(refusal.to_string().contains("older copy"), "{refusal}");
    assert_eq!(serve.read("a"), None);
}

async fn readiness(url: &str) -> String {
    reqwest::get(format!("{url}/health/ready")).await.unwrap().text().await.unwrap()
}

#[tokio::test]
async fn lost_entries_are_not_made_up_for_by_those_of_another_process() {
    let server = Postgres::start();
    let fleet = Fleet::on(server.url()).await;
    let witness = fleet.start().await;
    postgres::sql(&server.url(), "CREATE TABLE kept AS SELECT max(seq) AS seq FROM audit");
    witness.stage(&counted("lost")).await;
    let rewind = "DELETE FROM audit WHERE seq > (SELECT seq FROM kept); TRUNCATE actions CASCADE";
    postgres::sql(&server.url(), rewind);
    // On a machine that never saw the lost entry.
    let home = fleet.sandbox.path().join("elsewhere");
    std::fs::create_dir(&home).unwrap();
    std::fs::copy(fleet.sandbox.home().join("gate.key"), home.join("gate.key")).unwrap();
    let mut command = fleet.command(&[]);
    command.env("COUNTERSIGN_HOME", home);
    let other = fleet.run(command).await;
    for number in 0..5 {
        other.stage(&counted(number)).await;
    }

    wait_until("it to notice", async || readiness(&witness.url).await.contains("older copy")).await;
    let refusal = witness.agent.stage(&counted("next")).await.unwrap_err();
    assert!(refusal.to_string().contains("older copy"), "{refusal}");
}

#[tokio::test]
async fn a_process_without_a_lease_is_not_ready_and_spends_no_mark() {
    let server = Postgres::start();
    let serve = serve_on(server.url()).await;
    let action = serve.stage_write("a", "new").await;
    postgres::sql(&server.url(), "ALTER TABLE leases ADD CONSTRAINT stuck CHECK (false) NOT VALID");
    wait_until("a renewal to fail", async || readiness(&serve.url).await.contains("lease")).await;
    let mark = serve.approval(&action);
    let refusal = serve.operator.offer(&action.id, mark.clone()).await.unwrap_err();
    assert!(refusal.code() == "storage" && refusal.to_string().contains("lease"), "{refusal}");

    postgres::sql(&server.url(), "ALTER TABLE leases DROP CONSTRAINT stuck");
    wait_until("a renewal", async || readiness(&serve.url).await == "ready\n").await;
    assert_eq!(serve.operator.offer(&action.id, mark).await.unwrap().action.state, State::Applied);
}

#[tokio::test]
async fn a_clean_stop_waits_for_an_outcome_to_be_recorded() {
    let server = Postgres::start();
    let mut serve = serve_on(server.url()).await;
    let action = serve.stage_write("a", "new").await;
    let refuse = "ALTER TABLE actions ADD CONSTRAINT stuck CHECK (state <> 'applied')";
    postgres::sql(&server.url(), refuse);
    let error = serve.operator.offer(&action.id, serve.approval(&action)).await.unwrap_err();
    assert!(error.to_string().contains("will be recorded"), "{error}");

    let live = format!("{}/health/live", serve.url);
    let mend = async {
        wait_until("it to stop listening", async || reqwest::get(&live).await.is_err()).await;
        postgres::sql(&server.url(), "ALTER TABLE actions DROP CONSTRAINT stuck");
    };
    tokio::join!(serve.stop(Signal::TERM), mend);
    assert_eq!(serve.audit().await.last().unwrap().record.state, Some(State::Applied));
}

/// Passes everything on. While `armed`, it lets the commit that spends a mark reach the server but
/// hangs up on the client first, once.
async fn lossy_proxy(server: SocketAddr, armed: Arc<AtomicBool>) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    let relay = move |client: TcpStream, armed: Arc<AtomicBool>| async move {
        let (mut from_client, mut to_client) = client.into_split();
        let (mut from_server, mut to_server) = TcpStream::connect(server).await?.into_split();
        let answers = tokio::spawn(async move { io::copy(&mut from_server, &mut to_client).await });
        let (mut buffer, mut is_spending) = (vec![0; 1 << 16], false);
        while let length @ 1.. = from_client.read(&mut buffer).await? {
            let sent = String::from_utf8_lossy(&buffer[..length]).into_owned();
            is_spending |= sent.contains("\"mark\":");
            if is_spending && sent.contains("; COMMIT") && armed.swap(false, Ordering::SeqCst) {
                answers.abort();
                let _ = answers.await;
                to_server.write_all(&buffer[..length]).await?;
                return Ok(());
            }
            to_server.write_all(&buffer[..length]).await?;
        }
        io::Result::Ok(())
    };
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay(client, armed.clone()));
        }
    });
    port
}

#[tokio::test(flavor = "multi_thread")]
async fn a_commit_whose_answer_is_lost_is_an_error_and_starts_no_effect() {
    let server = Postgres::start();
    let mut url = Url::parse(&server.url()).unwrap();
    let armed = Arc::new(AtomicBool::new(true));
    let port = lossy_proxy(url.socket_addrs(|| None).unwrap()[0], armed.clone()).await;
    url.set_port(Some(port)).unwrap();
    let serve = serve_on(url.into()).await;
    let action = serve.stage_write("a", "new").await;

    let mark = serve.approval(&action);
    let lost = serve.operator.offer(&action.id, mark.clone()).await.unwrap_err();
    assert!(lost.to_string().contains("may or may not be saved"), "{lost}");
    wait_until("the commit", async || serve.latest(&action).await.state != State::Staged).await;
    assert!(serve.operator.offer(&action.id, mark).await.is_err());
    assert_eq!(serve.read("a"), None);

    let request = file_write("b", "new");
    let next = serve.agent.stage(&request).await.unwrap();
    assert_eq!(serve.approve(&next.action).await.action.state, State::Applied);
    serve.audit().await;
}
