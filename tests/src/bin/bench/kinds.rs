//! Each step of each kind of action, through each interface that has it. A floor is an empty call
//! through that interface, and the durable writes and the effect that the step cannot do without.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign_core::api::{ActionPage, StageRequest};
use countersign_core::{Json, Performer, Reply, State};
use countersign_tests::servers::MAIL_PASSWORD;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::bare::{Bare, content};
use crate::figures::{Floored, each_round, elapsed};
use crate::fronts::{Empty, Fronts, action_in, exits};
use crate::samples::{Kind, PATCHED_FILES, Sample, TEXT_BYTES};

const ROUNDS: usize = 40;
const EXIT_WAITING: i32 = 3;

pub async fn run() {
    let (mut fronts, mut bare) = (Fronts::start("default", "0").await, Bare::new().await);
    for sample in Sample::all() {
        let mut table = Floored::default();
        for round in each_round(ROUNDS) {
            steps(&mut fronts, &mut bare, &sample, 4 * round, &mut table).await;
        }
        table.print(&sample.title());
    }
    let mut table = Floored::default();
    for round in each_round(ROUNDS) {
        follow_up(&mut fronts, &mut bare, round, &mut table).await;
    }
    table.print("After staging");
}

async fn steps(
    fronts: &mut Fronts,
    bare: &mut Bare,
    sample: &Sample,
    number: usize,
    table: &mut Floored,
) {
    let workspace = fronts.serve.workspace();
    let Empty { http, cli, mcp } = fronts.empty_calls().await;
    let request = sample.request(&workspace, number);
    let request = StageRequest { performer: Some(Performer::Gate), ..request };
    let stored = elapsed(bare.store(request.args.to_string().as_bytes())).await;
    let (commit, effect) =
        (elapsed(bare.commit()).await, elapsed(perform(fronts, bare, sample)).await);

    let (serve, operator) = (&fronts.serve, &fronts.serve.operator);
    let explained = elapsed(async { serve.agent.explain(&request).await.unwrap() }).await;
    table.add("explain, HTTP", http, explained);
    let staging = table.time("stage, HTTP", http + stored, serve.agent.stage(&request));
    let action = staging.await.unwrap().action;
    let previewed = elapsed(async { operator.detail(&action.id).await.unwrap() }).await;
    table.add("preview, HTTP", http, previewed);
    if sample.name.starts_with("file.") {
        let looked = elapsed(async { sample.look(&workspace) }).await;
        table.add("explain, over a floor that hashes the files", http + looked, explained);
        table.add("preview, over the same floor", http + looked, previewed);
    }
    let approval = table.time("approve, HTTP", http + 2 * commit + effect, serve.approve(&action));
    assert_eq!(approval.await.action.state, State::Applied);
    if sample.name.starts_with("file.") {
        let undo = table.time("undo, HTTP", http + stored, operator.undo(&action.id)).await;
        serve.discard(&undo.unwrap().action, "").await;
    }

    let args = sample.args(&workspace, number + 1);
    let stage = fronts.command_reading(&["stage", sample.name, "--args", "-"], &args);
    let reply = table.time("stage, CLI", cli + stored, exits(EXIT_WAITING, stage)).await;
    let mut action = serde_json::from_str::<Reply>(&reply).unwrap().action;
    if sample.kind != Kind::Delete {
        let edit =
            operator.edit(&action.id, action.hash, Json::of(&sample.args(&workspace, number + 3)));
        action = table.time("edit, HTTP", http + stored, edit).await.unwrap().action;
    }
    let discard = table.time("discard, HTTP", http + commit, serve.discard(&action, "no"));
    assert_eq!(discard.await.action.state, State::Discarded);

    let call = fronts.mcp.call(sample.tool, sample.args(&workspace, number + 2));
    let id = action_in(State::Staged, &table.time("stage, MCP", mcp + stored, call).await);
    fronts.serve.agent.withdraw(&id).await.unwrap();
}

async fn follow_up(fronts: &mut Fronts, bare: &mut Bare, round: usize, table: &mut Floored) {
    let Empty { http, cli, mcp } = fronts.empty_calls().await;
    let commit = elapsed(bare.commit()).await;
    let Fronts { serve, mcp: client, .. } = fronts;
    let stage = async |name| serve.stage_write(name, &content(round, TEXT_BYTES)).await.id;

    let id = stage("http").await;
    table.time("status, HTTP", http, serve.agent.get(&id, Duration::ZERO)).await.unwrap();
    let mut page = None;
    let listed = elapsed(async { page = serve.agent.list(&[], None).await.ok() }).await;
    let page = page.unwrap();
    let copy = async { serde_json::from_slice::<ActionPage>(&serde_json::to_vec(&page).unwrap()) };
    table.add("list, HTTP", http, listed);
    table.add(
        "list, over a floor that writes and reads its JSON",
        http + elapsed(copy).await,
        listed,
    );
    table.time("withdraw, HTTP", http + commit, serve.agent.withdraw(&id)).await.unwrap();

    let id = stage("cli").await;
    table.time("status, CLI", cli, exits(EXIT_WAITING, serve.command(&["status", &id]))).await;
    table.time("list, CLI", cli, exits(0, serve.command(&["list"]))).await;
    table.time("withdraw, CLI", cli + commit, exits(0, serve.command(&["withdraw", &id]))).await;

    let named = json!({ "id": stage("mcp").await });
    let outcome = table.time("status, MCP", mcp, client.call("countersign_outcome", named.clone()));
    action_in(State::Staged, &outcome.await);
    let list = table.time("list, MCP", mcp, client.call("countersign_list", json!({}))).await;
    assert_ne!(list["isError"], true);
    let withdrawal = client.call("countersign_withdraw", named);
    action_in(State::Discarded, &table.time("withdraw, MCP", mcp + commit, withdrawal).await);
    table.time("list the tools, MCP", mcp, client.ask("tools/list", json!({}))).await;
}

/// The effect alone.
async fn perform(fronts: &Fronts, bare: &Bare, sample: &Sample) {
    match sample.kind {
        Kind::Write => bare.replace(1, &sample.text(0)),
        Kind::Delete => bare.replace(1, ""),
        Kind::Patch => bare.replace(PATCHED_FILES * sample.scale, &content(0, TEXT_BYTES)),
        Kind::Command => {
            let mut shell = fronts.serve.sandbox.program("/bin/sh");
            shell.args(["-c", &sample.script(0)]);
            exits(0, shell).await;
        }
        Kind::Mail => send_mail(fronts.mail.port, &sample.text(0)).await,
        Kind::Http => fronts.post(sample.text(0)).await,
    }
}

async fn send_mail(port: u16, text: &str) {
    let login = BASE64_STANDARD.encode(format!("\0shop\0{MAIL_PASSWORD}"));
    let dialogue = [
        "",
        "EHLO bench\r\n",
        &format!("AUTH PLAIN {login}\r\n"),
        "MAIL FROM:<shop@acme.example>\r\n",
        "RCPT TO:<a@acme.example>\r\n",
        "DATA\r\n",
        &format!("Subject: Your order\n\n{text}.\n").replace('\n', "\r\n"),
    ];
    let (answers, mut server) = TcpStream::connect(("127.0.0.1", port)).await.unwrap().into_split();
    let mut answers = BufReader::new(answers).lines();
    for said in dialogue {
        server.write_all(said.as_bytes()).await.unwrap();
        loop {
            let line = answers.next_line().await.unwrap().unwrap();
            assert!(line.starts_with(['2', '3']), "{line}");
            // Only an answer's last line has a space after its code.
            if line.as_bytes()[3] == b' ' {
                break;
            }
        }
    }
}
