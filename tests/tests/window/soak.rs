//! A long run under a steady load, in which no process of the app may grow: `scripts/prove soak`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::time::{Duration, Instant};

use countersign_core::api::StageRequest;
use countersign_core::{Performer, State};
use countersign_tests::backends::{StandIn, change, rows};
use countersign_tests::desktop::{Footprint, Theme, hook, row};
use countersign_tests::servers::ENDPOINT;
use countersign_tests::{file_write, knob, request};
use serde_json::json;
use tokio::time::{MissedTickBehavior, interval};

use crate::scene::Scene;
use crate::services::Services;

const PACE: Duration = Duration::from_secs(2);
const KINDS: u64 = 8;
/// Neither shares a factor with `KINDS`, so each kind meets each.
const DISCARD_EVERY: u64 = 3;
const BROWSE_EVERY: u64 = 15;

type Sample = BTreeMap<String, Footprint>;

/// What is judged, how to read it, and how much it may rise from a given level.
type Measure = (&'static str, fn(Footprint) -> u64, fn(u64) -> u64);
const MEASURES: [Measure; 3] = [
    ("own KiB", |it| it.own_kib, |level| (level / 20).max(2048)),
    ("threads", |it| it.threads, |_| 2),
    ("handles", |it| it.handles, |_| 2),
];

#[tokio::test]
#[ignore = "takes as many minutes as COUNTERSIGN_TEST_MINUTES says"]
async fn memory_threads_and_handles_stay_flat() {
    let Some(minutes) = knob("MINUTES") else { return eprintln!("Run scripts/prove soak") };
    let Services { scene, mail: _mail, http: _http } = Services::new(Theme::Light).await;
    let shop = StandIn::start().await;
    let backend = json!({"name": "shop", "url": shop.url, "provenance": false});
    scene.window.adopt_backends(&scene.desktop, json!([backend])).await;
    // The app notifies only while another window has the focus.
    let _other_program = scene.desktop.work_elsewhere().await;

    let (started, mut samples, mut rounds) = (Instant::now(), Vec::new(), 0);
    let mut pace = interval(PACE);
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    while started.elapsed().as_secs() < minutes * 60 {
        pace.tick().await;
        pass_a_hook(&scene, rounds).await;
        let id = decide(&scene, rounds).await;
        if rounds.is_multiple_of(BROWSE_EVERY) {
            browse(&scene, &id).await;
        }
        let sample = scene.window.app.process.footprints();
        if rounds.is_multiple_of(2 * BROWSE_EVERY) {
            for (name, its) in &sample {
                println!("{:>5} s {rounds:>4} {name:<16} {its:?}", started.elapsed().as_secs());
            }
        }
        samples.push(sample);
        rounds += 1;
    }

    let notifications = scene.desktop.notifications_sent().len();
    println!("{minutes} minutes: {rounds} actions and hooks, {notifications} notifications");
    assert!(notifications > 0);
    assert!(samples[0].keys().any(|name| name.starts_with("WebKitWeb")), "{:?}", samples[0]);
    assert_eq!(growth(&samples), [""; 0]);
}

/// The first third is the warm-up. The median of the last is held against that of the second,
/// since a collected heap rises and falls all the time.
fn growth(samples: &[Sample]) -> Vec<String> {
    let third = samples.len() / 3;
    let mut grown = Vec::new();
    for name in samples.iter().flat_map(Sample::keys).collect::<BTreeSet<_>>() {
        let medians = |read: fn(Footprint) -> u64| {
            [&samples[third..2 * third], &samples[2 * third..]].map(|part| {
                let of = |sample: &Sample| sample.get(name).copied().map_or(0, read);
                let mut values: Vec<_> = part.iter().map(of).collect();
                values.sort_unstable();
                values[values.len() / 2]
            })
        };
        println!("{name}: PSS KiB {:?}", medians(|it| it.pss_kib));
        println!("{name}: RSS KiB {:?}", medians(|it| it.rss_kib));
        for (measure, read, allowance) in MEASURES {
            let [earlier, later] = medians(read);
            println!("{name}: {measure} {:?}", [earlier, later]);
            if later > earlier + allowance(earlier) {
                grown.push(format!("{name}: {measure}"));
            }
        }
    }
    grown
}

#[test]
fn a_steady_rise_is_found_but_not_a_warm_up_or_a_sawtooth() {
    let run = |footprint: fn(u64) -> Footprint| {
        growth(&Vec::from_iter((0..90).map(|turn| [("app".into(), footprint(turn))].into())))
    };
    let settling = run(|turn| Footprint {
        own_kib: 1000 * turn.min(30) + 5000 * (turn % 10),
        ..Footprint::default()
    });
    assert_eq!(settling, [""; 0]);
    let leaking =
        run(|turn| Footprint { own_kib: 100 * turn, handles: turn / 10, ..Footprint::default() });
    assert_eq!(leaking, ["app: own KiB", "app: handles"]);
}

/// No two rounds ask for the same, so nothing that is kept by content is ever used again.
fn next_request(scene: &Scene, round: u64) -> StageRequest {
    let source: String =
        (0..300).map(|line| format!("let total_{line} = sum({round}, {line});\n")).collect();
    let name = format!("round-{round}.rs");
    scene.write(&name, &source);
    match round % KINDS {
        0 => file_write(&name, &source.replace("50 = sum", "50 = product")),
        1 => {
            let patch = format!(
                "--- /dev/null\n+++ b/{round}.json\n@@ -0,0 +1 @@\n+{{\"round\": {round}}}\n\
                 --- /dev/null\n+++ b/{round}.md\n@@ -0,0 +1 @@\n+# Round {round}\n"
            );
            request("file.patch", json!({"root": ".", "patch": patch}))
        }
        2 => {
            scene.write(&name, &format!("// Round {round}\n"));
            request("file.delete", json!({"path": name}))
        }
        3 => {
            let run = json!({"script": format!("wc -l {name} | sort"), "cwd": "."});
            StageRequest { performer: Some(Performer::Gate), ..request("command.run", run) }
        }
        4 => {
            let (text, html) = (format!("Order {round}"), format!("<p>Order <b>{round}</b></p>"));
            let mail = json!({"to": "a@acme.example", "subject": text, "text": text, "html": html});
            request("email.send", mail)
        }
        5 => request(
            "http.request",
            json!({"endpoint": ENDPOINT, "method": "POST", "path": "/pay", "body": {"order": round}}),
        ),
        6 => change("shop.price_update", rows(&[(&format!("mug-{round}"), "price", "95.00")])),
        _ => request("tool.close_ticket", json!({"ticket": round, "tags": ["solved", "billing"]})),
    }
}

async fn decide(scene: &Scene, round: u64) -> String {
    let session = Some(format!("session-{}", round / 10));
    let id = scene.stage_request(&StageRequest { session, ..next_request(scene, round) }).await;
    scene.window.review(&id).await;
    if round.is_multiple_of(DISCARD_EVERY) {
        scene.discard(&id, "not now").await;
        assert_eq!(scene.outcome(&id).await.action.state, State::Discarded);
    } else {
        scene.window.click(&hook("approve")).await;
        let action = scene.outcome(&id).await.action;
        if action.performer == Performer::Agent {
            scene.agent.redeem(&id, action.hash).await.unwrap();
        } else {
            assert_eq!(action.state, State::Applied, "{action:?}");
        }
    }
    scene.window.see_no(&row(&id)).await;
    id
}

async fn pass_a_hook(scene: &Scene, round: u64) {
    let event = json!({
        "hook_event_name": "PreToolUse",
        "session_id": format!("session-{}", round / 10),
        "cwd": scene.desktop.workspace(),
        "tool_name": "Bash",
        "tool_input": {"command": format!("grep -n total_{round} main.rs")},
    });
    fs::write(scene.path("event.json"), event.to_string()).unwrap();
    let mut command = scene.cli(&["hook", "claude-code"]);
    command.stdin(File::open(scene.path("event.json")).unwrap());
    assert_eq!(scene.desktop.spawn("hook", &mut command).exit_code().await, Some(0));
    assert!(!scene.desktop.log("hook").contains("permissionDecision"));
}

async fn browse(scene: &Scene, decided: &str) {
    let window = &scene.window;
    window.click(&hook("tab-history")).await;
    window.select(decided).await;
    window.click(&hook("tab-waiting")).await;
    for section in ["overview", "force", "editor"] {
        window.open_rules(section).await;
        window.see_no("[aria-busy='true']").await;
    }
    window.close_rules().await;
}
