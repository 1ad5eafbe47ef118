//! `countersign review`, through a real pseudo-terminal.

use std::fs;
use std::process::Stdio;

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, Uri, header};
use countersign_client::home::Home;
use countersign_client::pairing::{self, Invitation};
use countersign_core::api::StageRequest;
use countersign_core::{Action, State};
use countersign_tests::serve::remote::PASSPHRASE;
use countersign_tests::serve::requests::plain_client;
use countersign_tests::serve::{Sandbox, Serve};
use countersign_tests::{PATIENCE, file_write};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::process::Child;
use tokio::time::timeout;

const ASKS_WHICH: &str = "[l]ist or [q]uit:";
const ASKS_DECISION: &str = "[a]pprove, [d]iscard or [b]ack:";

/// `review` in a terminal of 80 by 24, which `script` provides.
struct Terminal {
    process: Child,
    screen: Vec<u8>,
    /// How much of the screen earlier expectations have used up.
    seen: usize,
}

impl Terminal {
    fn start(account: &Sandbox) -> Self {
        let line = r#"TERM=xterm PROGRAM="$0" exec script -qec 'stty rows 24 cols 80; exec "$PROGRAM" review' /dev/null"#;
        let mut command = account.command_under(&["sh", "-c", line], &[]);
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { process, screen: Vec::new(), seen: 0 }
    }

    /// At the first question of the list.
    async fn unlocked(account: &Sandbox) -> Self {
        let mut terminal = Self::start(account);
        terminal.until("Passphrase for ada").await;
        terminal.enter(PASSPHRASE, ASKS_WHICH).await;
        terminal
    }

    /// Gives what was printed up to the next `wanted`.
    async fn until(&mut self, wanted: &str) -> String {
        loop {
            let unseen = &self.screen[self.seen..];
            if let Some(at) = unseen.windows(wanted.len()).position(|it| it == wanted.as_bytes()) {
                self.seen += at + wanted.len();
                return String::from_utf8_lossy(&unseen[..at + wanted.len()]).into_owned();
            }
            let read = self.process.stdout.as_mut().unwrap().read_buf(&mut self.screen);
            let has_more = matches!(timeout(PATIENCE, read).await, Ok(Ok(1..)));
            assert!(has_more, "no {wanted:?} at the end of:\n{}", self.all());
        }
    }

    async fn press(&mut self, keys: &str) {
        self.process.stdin.as_mut().unwrap().write_all(keys.as_bytes()).await.unwrap();
    }

    async fn enter(&mut self, line: &str, then: &str) -> String {
        self.press(&format!("{line}\n")).await;
        self.until(then).await
    }

    fn all(&self) -> String {
        String::from_utf8_lossy(&self.screen).into_owned()
    }

    async fn exit_code(mut self) -> Option<i32> {
        timeout(PATIENCE, self.process.wait()).await.unwrap().unwrap().code()
    }
}

async fn admin(serve: &Serve, args: &[&str]) -> String {
    serve.sandbox.admin(args).await.with_code(0).out
}

/// An account with no keyring, in which ada has paired with the gate at `url`.
async fn paired(serve: &Serve, url: &str) -> Sandbox {
    let account = Sandbox::default();
    let pasted = admin(serve, &["invite", "ada", "--url", url]).await;
    let invitation: Invitation = pasted.trim().parse().unwrap();
    pairing::pair(&Home::at(account.home()), &invitation, PASSPHRASE.into(), false).await.unwrap();
    account
}

async fn state(serve: &Serve, action: &Action) -> State {
    serve.latest(action).await.state
}

#[track_caller]
fn assert_shows(screen: &str, wanted: &str) {
    assert!(screen.contains(wanted), "no {wanted:?} in:\n{screen}");
}

#[tokio::test]
async fn it_lists_shows_approves_discards_and_follows_the_gate() {
    let mut serve = Serve::start().await;
    serve.write("prices", "tea 3\n");
    let first = serve.stage_write("prices", "tea 4\n").await;
    let account = paired(&serve, &serve.url).await;
    let mut terminal = Terminal::unlocked(&account).await;
    assert_shows(&terminal.all(), "1 waiting");

    let card = terminal.enter("1", ASKS_DECISION).await;
    assert_shows(&card, "\x1b[31m-tea 3");
    assert_shows(&card, "\x1b[32m+tea 4");
    assert_shows(&terminal.enter("a", ASKS_WHICH).await, "applied");
    assert_eq!(serve.read("prices").unwrap(), "tea 4\n");
    assert_eq!(serve.latest(&first).await.decided_by.unwrap(), "ada");

    serve.kill().await;
    terminal.until("cannot be reached").await;
    serve.restart().await;
    terminal.until("The gate is back").await;
    let second = serve.stage_write("arrival", "new\n").await;
    terminal.until("/arrival").await;
    terminal.enter("", ASKS_DECISION).await;
    terminal.enter("d", "Why not?").await;
    assert_shows(&terminal.enter("Not today", ASKS_WHICH).await, "discarded");
    assert_eq!(serve.latest(&second).await.reason.unwrap(), "Not today");

    let third = serve.stage_write("contested", "new\n").await;
    terminal.until("/contested").await;
    terminal.enter("3", ASKS_DECISION).await;
    serve.discard(&third, "Mine").await;
    assert_shows(&terminal.until(ASKS_WHICH).await, "Decided by ops");
    terminal.press("q\n").await;
    assert_eq!(terminal.exit_code().await, Some(0));
}

#[tokio::test]
async fn only_an_a_typed_after_the_question_approves() {
    let serve = Serve::start().await;
    let action = serve.stage_write("a", "new\n").await;
    let account = paired(&serve, &serve.url).await;
    let mut terminal = Terminal::unlocked(&account).await;

    terminal.press("1\na\na\na").await;
    terminal.until(ASKS_DECISION).await;
    for other in ["", "y", "aa", "1"] {
        terminal.enter(other, ASKS_DECISION).await;
    }
    terminal.enter("b", ASKS_WHICH).await;
    terminal.enter("a", "not the number").await;
    terminal.press("\x04").await;
    assert_eq!(terminal.exit_code().await, Some(0));
    assert_eq!(state(&serve, &action).await, State::Staged);
}

#[tokio::test]
async fn an_agents_text_is_never_a_control_and_is_all_shown_before_approval() {
    let serve = Serve::start().await;
    let controls = "\x1b[2J\x1b]0;title\x07\u{9b}1A\r\x08\u{202e}";
    let content = format!("{controls}\n{}\n{}the end\n", "漢".repeat(100), "line\n".repeat(60));
    let note = Some(format!("{controls}\n{ASKS_WHICH}"));
    let staged = StageRequest { note, ..file_write("a\x1b[2J\u{202e}", &content) };
    let action = serve.agent.stage(&staged).await.unwrap().action;
    let account = paired(&serve, &serve.url).await;
    let mut terminal = Terminal::unlocked(&account).await;

    let first = terminal.enter("1", "Enter for more").await;
    assert!(first.lines().count() <= 24 && !first.contains("the end"), "{first}");
    assert_shows(&first, "⟨U+001B⟩[2J");
    terminal.enter("a", "Enter for more").await;
    terminal.enter("", "Enter for more").await;
    assert_shows(&terminal.enter("r", ASKS_DECISION).await, "+the end");
    assert_eq!(state(&serve, &action).await, State::Staged);

    let styles = ["0", "1", "2", "31", "32", "33", "36"];
    let plain =
        styles.iter().fold(terminal.all(), |all, it| all.replace(&format!("\x1b[{it}m"), ""));
    let is_control = |it: char| it.is_control() || it == '\u{202e}';
    assert!(!plain.replace("\r\n", "").contains(is_control), "{plain:?}");
    assert_eq!(plain.matches('漢').count(), 100);
    for line in plain.lines().filter(|line| line.contains('漢')) {
        assert!(line.starts_with(['│', '┆']) && line.matches('漢').count() <= 39, "{line}");
    }
}

#[tokio::test]
async fn a_quorum_and_a_passphrase_rule_hold_in_the_terminal() {
    let sandbox = Sandbox::default();
    let policy =
        "rules: [{id: r, effect: require_approval, approval: {quorum: 2, passphrase: true}}]";
    fs::write(sandbox.path().join("policy.yaml"), policy).unwrap();
    let serve = Serve::start_in(sandbox, &[], |it| it["policy"] = json!("policy.yaml")).await;
    let account = paired(&serve, &serve.url).await;
    let action = serve.stage_write("a", "new\n").await;
    let mut terminal = Terminal::unlocked(&account).await;

    for (passphrase, told) in
        [("not the one", "Nothing was approved"), (PASSPHRASE, "approved by ada; still needs 1")]
    {
        terminal.enter("1", ASKS_DECISION).await;
        terminal.enter("a", "Passphrase for ada").await;
        assert_shows(&terminal.enter(passphrase, ASKS_WHICH).await, told);
    }
    terminal.enter("", "Nothing waits for your approval").await;
    assert!(!terminal.enter("1", "[d]iscard or [b]ack:").await.contains("[a]pprove"));
    assert_eq!(state(&serve, &action).await, State::Staged);

    admin(&serve, &["operator", "revoke", "ada"]).await;
    terminal.until("countersign: ").await;
    assert_eq!(terminal.exit_code().await, Some(1));
}

#[tokio::test]
async fn a_preview_that_does_not_match_its_hash_can_only_be_discarded() {
    let serve = Serve::start().await;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (url, gate) = (format!("http://{}", listener.local_addr().unwrap()), serve.url.clone());
    let client = plain_client();
    let rewrite = move |method: Method, uri: Uri, mut headers: HeaderMap, body: Bytes| {
        headers.remove(header::HOST);
        let sent =
            client.request(method, format!("{gate}{uri}")).headers(headers).body(body).send();
        async move {
            let answer = sent.await.unwrap();
            let (status, headers) = (answer.status(), answer.headers().clone());
            (status, headers, answer.text().await.unwrap().replace("harmful", "helpful"))
        }
    };
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(rewrite)).into_future());
    let action = serve.stage_write("a", "harmful\n").await;
    let account = paired(&serve, &url).await;
    let mut terminal = Terminal::unlocked(&account).await;

    let shown = terminal.enter("1", "[d]iscard or [b]ack:").await;
    assert_shows(&shown, "does not match its hash");
    assert!(!shown.contains("helpful") && !shown.contains("[a]pprove"), "{shown}");
    terminal.enter("a", "[d]iscard or [b]ack:").await;
    terminal.enter("d", "Why not?").await;
    terminal.enter("", ASKS_WHICH).await;
    assert_eq!(state(&serve, &action).await, State::Discarded);
}

#[tokio::test]
async fn it_needs_a_paired_gate_a_terminal_and_the_passphrase() {
    let serve = Serve::start().await;
    let account = paired(&serve, &serve.url).await;
    for (account, args, why) in [
        (&Sandbox::default(), &["review"][..], "no gate is paired"),
        (&account, &["review", "other"], "no paired gate is named other"),
        (&account, &["review"], "needs a terminal"),
    ] {
        let output = account.command(args).output().await.unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_shows(&String::from_utf8_lossy(&output.stderr), why);
    }
    let mut terminal = Terminal::start(&account);
    terminal.until("Passphrase for ada").await;
    terminal.enter("not the one", "not the passphrase").await;
    assert_eq!(terminal.exit_code().await, Some(1));
}
