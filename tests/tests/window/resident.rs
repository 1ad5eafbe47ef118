//! The app without its window: closing, coming back, the tray, and starting at login.

use std::fs;
use std::rc::Rc;
use std::time::Duration;

use countersign_client::agent::Agent;
use countersign_core::State;
use countersign_tests::desktop::{App, Desktop, Keyring, Window, hook};
use countersign_tests::{desktop_binary, file_write, wait_for, wait_until};

use crate::scene::Scene;

const STILL_RUNNING: &str = "Countersign is still running";
/// With no driver to say when a page is ready, a key is pressed until it acts.
const BETWEEN_PRESSES: Duration = Duration::from_millis(300);

/// A desktop on which the app was set up, and is not running.
struct SetUp {
    _keyring: Keyring,
    desktop: Rc<Desktop>,
    agent: Agent,
}

impl SetUp {
    fn after(Scene { window, keyring, desktop, agent, .. }: Scene) -> Self {
        drop(window);
        Self { _keyring: keyring, desktop, agent }
    }

    /// Waits for the gate to listen.
    async fn stage(&self, name: &str) -> String {
        let request = file_write(name, "text\n");
        wait_for("the gate", async || self.agent.stage(&request).await.ok()).await.action.id
    }

    async fn state(&self, id: &str) -> State {
        self.agent.get(id, Duration::ZERO).await.unwrap().action.state
    }

    /// Approves whichever card is open, which has to be `wanted` and not the oldest.
    async fn assert_open_card(&self, wanted: &str, oldest: &str) {
        wait_until("the open card to be approved", async || {
            self.desktop.press("a");
            let reply = self.agent.get(wanted, BETWEEN_PRESSES).await.unwrap();
            reply.action.state == State::Applied || self.state(oldest).await != State::Staged
        })
        .await;
        assert_eq!(self.state(wanted).await, State::Applied);
    }

    fn times_told(&self, summary: &str) -> usize {
        self.desktop.notifications_sent().iter().filter(|sent| sent.summary == summary).count()
    }

    async fn clear_notifications(&self) {
        self.desktop.wait_for_notifications(1).await;
        self.desktop.dismiss_notifications();
        self.desktop.wait_for_notifications(0).await;
    }
}

#[tokio::test]
async fn closing_frees_the_webview_and_a_notification_reopens_it_at_the_card() {
    let scene = SetUp::after(Scene::new().await);
    let mut app = App::launch(&scene.desktop, &[]);
    let oldest = scene.stage("oldest.txt").await;
    scene.clear_notifications().await;
    wait_until("the web process", async || app.has_web_process()).await;

    app.close_window().await;
    wait_until("the web process to end", async || !app.has_web_process()).await;
    wait_until("word that it runs on", async || scene.times_told(STILL_RUNNING) == 1).await;
    scene.clear_notifications().await;

    let later = scene.stage("later.txt").await;
    scene.desktop.wait_for_notifications(1).await;
    scene.desktop.click_notification();
    app.wait_for_focus().await;
    scene.assert_open_card(&later, &oldest).await;

    app.close_window().await;
    scene.stage("last.txt").await;
    scene.desktop.wait_for_notifications(1).await;
    assert_eq!(scene.times_told(STILL_RUNNING), 1);
    assert!(app.process.is_running());
}

#[tokio::test]
async fn a_second_launch_restores_the_selection_and_an_unsaved_edit_and_ctrl_q_quits() {
    let mut scene = Scene::new().await;
    scene.stage("oldest.txt", "text\n").await;
    let id = scene.stage("edited.txt", "text\n").await;
    scene.edit(&id).await;
    scene.editor_shows("", "text").await;
    scene.desktop.press("ctrl+End m i n e");
    wait_until("the draft to be kept", async || {
        let kept = scene.window.script("return __TAURI_INTERNALS__.invoke('kept')", &[]).await;
        kept.to_string().contains("mine")
    })
    .await;
    scene.window.app.close_window().await;

    assert_eq!(App::launch(&scene.desktop, &[]).process.exit_code().await, Some(0));
    scene.window.app.wait_for_focus().await;
    wait_until("the edit to be staged", async || {
        scene.desktop.press("ctrl+Return");
        scene.agent.get(&id, BETWEEN_PRESSES).await.unwrap().action.id != id
    })
    .await;
    wait_until("the edit to be approved", async || {
        scene.desktop.press("a");
        scene.agent.get(&id, BETWEEN_PRESSES).await.unwrap().action.state == State::Applied
    })
    .await;
    assert_eq!(scene.read("edited.txt"), "text\nmine");

    scene.desktop.press("ctrl+q");
    assert_eq!(scene.window.app.process.exit_code().await, Some(0));
}

#[tokio::test]
async fn a_locked_app_is_raised_by_a_second_launch_and_quits_when_closed() {
    let desktop = Desktop::start().await;
    let window = Window::open(&desktop).await;
    for field in ["setup-passphrase", "setup-passphrase-repeat"] {
        window.fill(&hook(field), "correct horse battery staple").await;
    }
    window.click(&hook("setup-create-key")).await;
    window.finish_set_up().await;
    drop(window);

    let mut app = App::launch(&desktop, &["--background"]);
    app.wait_for_focus().await;
    let _other_program = desktop.work_elsewhere().await;
    assert_eq!(App::launch(&desktop, &[]).process.exit_code().await, Some(0));

    app.close_window().await;
    assert_eq!(app.process.exit_code().await, Some(0));
}

#[tokio::test]
async fn the_demo_and_another_home_run_beside_the_app_and_quit_when_closed() {
    let desktop = Desktop::start().await;
    let mut app = App::launch(&desktop, &[]);
    app.wait_for_focus().await;

    for args in [&["--demo"][..], &["--home", "another"]] {
        let mut beside = App::launch(&desktop, args);
        beside.close_window().await;
        assert_eq!(beside.process.exit_code().await, Some(0));
    }
    assert!(app.process.is_running());
}

#[tokio::test]
async fn the_tray_counts_pauses_opens_and_quits() {
    let scene = SetUp::after(Scene::new().await);
    let mut app = App::launch(&scene.desktop, &["--background"]);
    let tray = app.tray().await;
    tray.item("Nothing is waiting").await;

    let first = scene.stage("first.txt").await;
    scene.stage("second.txt").await;
    tray.item("2 requests waiting").await;
    wait_until("the count as its title", async || tray.title().as_deref() == Some("2")).await;

    scene.agent.withdraw(&first).await.unwrap();
    tray.choose("Pause all applying").await;
    tray.item("Paused: 1 request waiting").await;
    assert_eq!(tray.item("Pause all applying").await.1["toggle-state"]["data"], 1);
    assert!(fs::read_to_string(scene.desktop.home().settings()).unwrap().contains("paused: true"));

    tray.choose("Open Countersign").await;
    app.wait_for_focus().await;
    tray.choose("Quit").await;
    assert_eq!(app.process.exit_code().await, Some(0));
}

#[tokio::test]
async fn without_the_tray_library_the_app_still_runs() {
    let scene = SetUp::after(Scene::new().await);
    let libraries = tempfile::tempdir().unwrap();
    for name in ["libayatana-appindicator3.so", "libappindicator3.so"] {
        for version in ["", ".1"] {
            fs::write(libraries.path().join(format!("{name}{version}")), "").unwrap();
        }
    }
    let mut command = scene.desktop.command(desktop_binary());
    let mut app = App::start(&scene.desktop, command.env("LD_LIBRARY_PATH", libraries.path()));

    let id = scene.stage("note.txt").await;
    app.wait_for_focus().await;
    scene.assert_open_card(&id, &id).await;
    assert!(scene.desktop.log("app").contains("going on without a tray icon"));
    scene.desktop.press("ctrl+q");
    assert_eq!(app.process.exit_code().await, Some(0));
}

#[tokio::test]
async fn the_login_entry_starts_the_same_gate_without_a_window() {
    let scene = Scene::new().await;
    let folder = scene.desktop.workspace().with_file_name(".config/autostart");
    let entries = || -> Vec<String> {
        let entries = fs::read_dir(&folder).into_iter().flatten();
        entries.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
    };
    scene.window.open_settings("notifications").await;
    scene.window.switch("start-at-login", true).await;
    scene.window.switch("start-at-login", false).await;
    assert!(entries().is_empty());
    scene.window.switch("start-at-login", true).await;
    let [entry] = &entries()[..] else { panic!("{:?}", entries()) };
    let line = entry.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap();

    let scene = SetUp::after(scene);
    let mut login = scene.desktop.command("sh");
    login.args(["-c", &format!("exec {line}")]).env_remove("COUNTERSIGN_HOME");
    let app = App::start(&scene.desktop, &mut login);

    scene.stage("note.txt").await;
    scene.desktop.wait_for_notifications(1).await;
    assert!(app.window().is_none() && !app.has_web_process());
}
