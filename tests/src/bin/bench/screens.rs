//! The window's features, each from its click until its result is painted.

use std::time::Duration;

use countersign_client::agent::Agent;
use countersign_core::Performer;
use countersign_tests::desktop::{Desktop, Keyring, Window, card, hook, row};
use countersign_tests::file_write;
use serde_json::json;

use crate::bare::{Bare, content};
use crate::figures::{Floored, each_round, elapsed};
use crate::page::{empty_step, until_painted};
use crate::samples::{Kind, SCALES, Sample, TEXT_BYTES};

const ROUNDS: usize = 5;
/// For steps that wait for a button to arm.
const SLOW_ROUNDS: usize = 3;
const BATCH: usize = 10;

struct Screens<'a> {
    desktop: &'a Desktop,
    window: &'a Window,
    agent: Agent,
    bare: Bare,
    table: Floored,
}

pub async fn run() {
    let desktop = Desktop::start().await;
    let _keyring = Keyring::start(&desktop).await;
    let window = Window::open(&desktop).await;
    let (agent, bare) = (window.set_up().await.agent(), Bare::new().await);
    let mut screens =
        Screens { desktop: &desktop, window: &window, agent, bare, table: Floored::default() };
    window.focus();

    for scale in SCALES {
        for round in each_round(SLOW_ROUNDS) {
            screens.batch(BATCH * scale, round).await;
            screens.revise(&Sample::of(Kind::Write, scale), round).await;
        }
    }
    screens.print("Deciding in the window");
    let resting = screens.agent.stage(&file_write("resting.txt", "one\n")).await.unwrap().action.id;
    for sample in Sample::all() {
        for round in each_round(ROUNDS) {
            screens.card(&sample, round, &resting).await;
        }
    }
    screens.print("From a click to the painted card");
    for _ in each_round(ROUNDS) {
        screens.others().await;
    }
    screens.print("The other screens");
}

impl Screens<'_> {
    fn print(&mut self, title: &str) {
        std::mem::take(&mut self.table).print(title);
    }

    /// `writes` is what the step must write, done bare.
    async fn step(&mut self, name: &str, writes: Duration, clicked: &str, painted: &str) {
        self.window.see(&format!("{clicked}:not(:disabled)")).await;
        let floor = empty_step(self.window).await + writes;
        let args = [json!(clicked), json!(painted)];
        let taken = until_painted(self.window, "$(arguments[0]).click()", "$(arguments[1])", &args);
        self.table.add(name, floor, taken.await);
    }

    async fn card(&mut self, sample: &Sample, round: usize, resting: &str) {
        let mut request = sample.request(&self.desktop.workspace(), round);
        // So that no mail server or endpoint need be set up. The card is the same.
        request.performer = Some(Performer::Agent);
        self.window.select(resting).await;
        let id = self.agent.stage(&request).await.unwrap().action.id;
        let painted = format!("{} [role=row]", card(&id));
        self.step(&sample.title(), Duration::ZERO, &row(&id), &painted).await;
        self.agent.withdraw(&id).await.unwrap();
        self.window.see_no(&row(&id)).await;
    }

    async fn revise(&mut self, sample: &Sample, round: usize) {
        let name = |step| format!("{step} a {}", sample.title());
        let request = sample.request(&self.desktop.workspace(), round);
        let id = self.agent.stage(&request).await.unwrap().action.id;
        let stored = elapsed(self.bare.store(sample.text(0).as_bytes())).await;
        let written = elapsed(self.bare.apply(&sample.text(0))).await;
        let other_card = |id: &str| format!("{}:not({}) [role=row]", hook("card"), card(id));
        let window = self.window;
        let open_card = async || window.attribute(&hook("card"), "data-id").await;

        self.window.select(&id).await;
        let review = hook("edit-review");
        self.step(&name("begin to edit"), Duration::ZERO, &hook("edit"), &hook("text-editor"))
            .await;
        self.window.see(&format!("{}:focus-within", hook("text-editor"))).await;
        self.desktop.press("z");
        self.window.see(&hook("edit-revert")).await;
        self.step(&name("review the edit of"), stored, &review, &other_card(&id)).await;

        let edited = open_card().await;
        let applied = format!("{}[data-state='applied']", card(&edited));
        self.step(&name("approve"), written, &hook("approve"), &applied).await;
        self.step(&name("undo"), stored, &hook("undo"), &other_card(&edited)).await;
        let undo = open_card().await;
        self.window.click(&hook("approve")).await;
        self.window.see_no(&row(&undo)).await;
    }

    async fn batch(&mut self, count: usize, round: usize) {
        let (text, mut writes) = (content(round, TEXT_BYTES), Duration::ZERO);
        for number in 0..count {
            self.agent
                .stage(&file_write(&format!("batch-{count}-{number}.txt"), &text))
                .await
                .unwrap();
            writes += elapsed(self.bare.apply(&text)).await;
        }
        self.window.see_text(&hook("tab-waiting"), &count.to_string()).await;
        self.desktop.press("ctrl+a");
        self.window.see_text(&hook("ticked"), &format!("{count} ticked")).await;
        let stage = |stage| format!("{}[data-stage='{stage}']", hook("batch"));
        let name = format!("sum up a batch of {count}");
        self.step(&name, Duration::ZERO, &hook("ticked-approve"), &stage("summary")).await;
        let name = format!("approve a batch of {count}");
        self.step(&name, writes, &hook("batch-confirm"), &stage("done")).await;
        self.window.see_text(&stage("done"), &format!("{count} of {count}")).await;
        self.window.click(&hook("batch-close")).await;
        self.window.see_no(&hook("batch")).await;
    }

    async fn others(&mut self) {
        let history = format!("{}:not([data-state='staged'])", hook("row"));
        for (name, clicked, painted, is_dialog) in [
            ("the history", "tab-history", history, false),
            ("checking the audit log", "audit-check", hook("audit-intact"), true),
            ("what waits", "tab-waiting", hook("group"), false),
            ("the rules", "rules", hook("rule"), true),
            ("the settings", "settings", hook("settings-screen"), true),
        ] {
            self.step(name, Duration::ZERO, &hook(clicked), &painted).await;
            if is_dialog {
                self.desktop.press("Escape");
                self.window.see_no(&painted).await;
            }
        }
    }
}
