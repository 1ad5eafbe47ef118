//! What it costs to start the app, to have it open and to leave it in the tray.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use countersign_client::agent::Agent;
use countersign_tests::desktop::{App, Desktop, Keyring, Window};
use countersign_tests::{file_write, wait_until};
use tokio::time::{Instant, sleep};

use crate::figures::{Timings, each_round, print_table};
use crate::page::{EMPTY_WINDOW, launch};

const STOCK: &str = "an empty window, with WebKit's own renderer";
const ALIKE: &str = "an empty window, with the app's renderer";
const LAUNCHES: usize = 12;
const WAITING: usize = 20;
/// For a window to load, or for a closed one's memory to be given back.
const SETTLING: Duration = Duration::from_secs(5);
/// The threads that blocking work leaves behind end after ten seconds.
const BEFORE_IDLE: Duration = Duration::from_secs(7);
const IDLE: Duration = Duration::from_secs(20);

pub async fn run() {
    let desktop = Desktop::start().await;
    let _keyring = Keyring::start(&desktop).await;
    let window = Window::open(&desktop).await;
    let agent = window.set_up().await.agent();
    for number in 0..WAITING {
        stage(&agent, number).await;
    }
    drop(window);

    // The app keeps a choice of renderer that is already made.
    let stock = Desktop::start_with(vec![("WEBKIT_DISABLE_DMABUF_RENDERER", "0".into())]).await;
    let [mut as_it_comes, mut empty, mut list, mut card] = <[Timings; 4]>::default();
    for _ in each_round(LAUNCHES) {
        as_it_comes.add(launch(&stock, EMPTY_WINDOW, ["word"]).await[0]);
        empty.add(launch(&desktop, EMPTY_WINDOW, ["word"]).await[0]);
        let [to_list, to_card] = launch(&desktop, &[], ["list", "card"]).await;
        list.add(to_list);
        card.add(to_card);
    }
    print_table(
        "From launch to the first paint",
        &[(STOCK, &as_it_comes), (ALIKE, &empty), ("the list", &list), ("its first card", &card)],
    );

    let title = format!("Memory of all processes, {WAITING} actions waiting");
    println!(
        "\n{title:<52}{:>12}{:>9}{:>12}{:>12}{:>11}",
        "PSS", "ratio", "RSS", "own", "processes"
    );
    let floor = memory(STOCK, &App::launch(&stock, EMPTY_WINDOW), None).await;
    memory(ALIKE, &App::launch(&desktop, EMPTY_WINDOW), Some(floor)).await;
    let app = App::launch(&desktop, &["--background"]);
    memory("in the tray, after --background", &app, Some(floor)).await;
    App::launch(&desktop, &[]).process.exit_code().await;
    app.wait_for_focus().await;
    memory("with the inbox and a coloured diff open", &app, Some(floor)).await;
    desktop.press("j j j");
    app.close_window().await;
    memory("in the tray, after the window was closed", &app, Some(floor)).await;

    sleep(BEFORE_IDLE).await;
    let before = activity(&app);
    sleep(IDLE).await;
    let (mut nanos, mut wake_ups) = (0, 0);
    for (thread, now) in activity(&app) {
        let then = before.get(&thread).unwrap_or(&[0; 2]);
        (nanos, wake_ups) = (nanos + now[0] - then[0], wake_ups + now[1] - then[1]);
    }
    let (told, start) = (desktop.notifications_sent().len(), Instant::now());
    stage(&agent, WAITING).await;
    let answered = start.elapsed();
    wait_until("a notification", async || desktop.notifications_sent().len() > told).await;
    println!("\nIdle in the tray for {IDLE:?}");
    println!("  {:.2} ms of processor time and {wake_ups} wake-ups", nanos as f64 / 1e6);
    println!("  then a staging took {answered:.1?}, and its notification {:.0?}", start.elapsed());
}

async fn stage(agent: &Agent, number: usize) {
    let line = |line| format!("const item{line} = await db.find(\"{number}\", {line});\n");
    let text: String = (0..100).map(line).collect();
    agent.stage(&file_write(&format!("module-{number}.ts"), &text)).await.unwrap();
}

/// Prints a row, and gives its PSS.
async fn memory(name: &str, app: &App, floor: Option<f64>) -> f64 {
    sleep(SETTLING).await;
    let programs = app.process.footprints();
    let each = programs.values().map(|it| [it.pss_kib, it.rss_kib, it.own_kib]);
    let sum = |column: usize| each.clone().map(|it| it[column]).sum::<u64>() as f64 * 1024.0 / 1e6;
    let ([pss, rss, own], count) = ([0, 1, 2].map(sum), programs.len());
    let ratio = pss / floor.unwrap_or(pss);
    println!("  {name:<50}{pss:>9.1} MB{ratio:>8.2}x{rss:>9.1} MB{own:>9.1} MB{count:>11}");
    pss
}

/// For each of the app's threads: nanoseconds on a processor, and times that it was given one.
fn activity(app: &App) -> HashMap<String, [u64; 2]> {
    let threads = fs::read_dir(format!("/proc/{}/task", app.process.id())).unwrap().flatten();
    let read = |thread: fs::DirEntry| {
        let text = fs::read_to_string(thread.path().join("schedstat")).ok()?;
        let fields = Vec::from_iter(text.split_whitespace().map(|it| it.parse().unwrap()));
        Some((thread.file_name().into_string().ok()?, [fields[0], fields[2]]))
    };
    threads.filter_map(read).collect()
}
