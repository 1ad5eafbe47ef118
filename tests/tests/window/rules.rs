//! The rules screen: the editor, the policy file, grants and the overview.

use std::fs;

use countersign_core::State;
use countersign_tests::desktop::{hook, row};
use countersign_tests::{file_write, wait_until};
use serde_json::{Value, json};

use crate::scene::Scene;

pub const POLICY: &str = "\
version: 1
extends: default
rules:
  - id: drafts
    effect: allow
    priority: 500
    actions: [file.write]
    when: file.name.endsWith('.draft.md')
    reason: Drafts are harmless.
  - id: ledger
    effect: deny
    priority: 500
    actions: [file.write]
    when: file.name == 'ledger.csv'
  - id: notes
    effect: require_approval
    priority: 500
    actions: [file.write]
    when: file.name.endsWith('.txt')
";

pub fn rule(id: &str) -> String {
    format!("{}[data-id='{id}']", hook("rule"))
}

impl Scene {
    /// What becomes of a write that nobody is asked about.
    pub async fn unasked(&self, name: &str, content: &str) -> State {
        let staged = self.agent.stage(&file_write(name, content)).await.unwrap();
        self.outcome(&staged.action.id).await.action.state
    }

    async fn approve_write(&self, name: &str, content: &str) {
        let id = self.stage(name, content).await;
        self.window.approve(&id).await;
        assert_eq!(self.outcome(&id).await.action.state, State::Applied);
        self.window.see_no(&row(&id)).await;
    }

    pub async fn approve_until_suggested(&self, name: &str) {
        for number in 0..5 {
            self.approve_write(name, &format!("{number}\n")).await;
        }
    }

    /// Saves the policy file, and waits for its diff.
    async fn edit_policy_file(&self, text: &str) -> String {
        fs::write(self.desktop.home().policy(), text).unwrap();
        self.window.see_text(&hook("card"), "policy.yaml").await;
        self.window.attribute(&hook("row"), "data-id").await
    }

    async fn approve_policy_file(&self, id: &str) {
        self.window.approve(id).await;
        self.window.see_no(&row(id)).await;
    }

    /// Calls a command as the window would, and gives the message that refuses it.
    async fn refusal(&self, command: &str, args: Value) -> String {
        let call =
            "return __TAURI_INTERNALS__.invoke(...arguments).then(() => '', (it) => it.message)";
        self.window.script(call, &[json!(command), args]).await.as_str().unwrap().into()
    }
}

#[tokio::test]
async fn a_mistake_shows_on_its_line_and_blocks_saving() {
    let scene = Scene::new().await;
    let window = &scene.window;
    scene.desktop.press("3");
    window.see(&hook("rule")).await;
    let misspelt = POLICY.replace("file.name == 'ledger.csv'", "spent.today > 1");
    window.draft_policy(&misspelt).await;
    window.see_text(&hook("draft-status"), "Line 14").await;
    let noted = "[...text.querySelectorAll('.mistake')].map((note) =>
        [note.previousElementSibling.innerText.trim(), note.innerText])";
    let noted = scene.in_editor("", noted).await;
    assert_eq!(noted[0][0], "when: spent.today > 1");
    assert!(noted[0][1].as_str().unwrap().contains("spend"), "{noted}");
    window.see(&format!("{}:disabled", hook("draft-review"))).await;
    let refusal = scene.refusal("save_policy", json!({ "text": misspelt })).await;
    assert!(refusal.contains("not been backtested"), "{refusal}");

    scene.desktop.press("Escape");
    window.see_no(&hook("rules-screen")).await;
    window.click(&hook("rules")).await;
    scene.editor_shows("", "spent.today").await;
    window.click(&hook("draft-drop")).await;
    window.see_text(&hook("draft-status"), "the policy in force").await;
    assert_eq!(scene.in_editor("", "text.querySelectorAll('.mistake').length").await, 0);
}

#[tokio::test]
async fn a_rule_is_backtested_saved_and_counted() {
    let scene = Scene::new().await;
    let window = &scene.window;
    let discarded = scene.stage("rude.draft.md", "no\n").await;
    scene.discard(&discarded, "not that").await;
    window.see_no(&row(&discarded)).await;

    window.draft_policy(POLICY).await;
    window.see_text(&hook("draft-status"), "No mistakes").await;
    scene.desktop.press("ctrl+Return");
    window.see_text(&hook("shift-allows_discarded"), "rude.draft.md").await;
    let other = json!({ "text": POLICY.replace("deny", "allow") });
    assert!(scene.refusal("save_policy", other).await.contains("not been backtested"));
    scene.desktop.press("Escape");
    window.see_no(&hook("policy-review")).await;
    scene.stage("early.draft.md", "asked\n").await;
    window.save_draft().await;
    assert_eq!(fs::read_to_string(scene.desktop.home().policy()).unwrap(), POLICY);

    window.open_rules("force").await;
    window.see_text(&rule("drafts"), "Drafts are harmless.").await;
    window.see_text(&rule("drafts"), "Not yet").await;
    for (name, count) in [("a.draft.md", "1 time"), ("b.draft.md", "2 times")] {
        assert_eq!(scene.unasked(name, "text\n").await, State::Applied);
        window.see_text(&rule("drafts"), count).await;
    }
    window.click(&format!("{} summary", rule("drafts"))).await;
    window.see_text(&hook("rule-when"), "endsWith('.draft.md')").await;
}

#[tokio::test]
async fn a_command_is_tried_against_the_draft_and_its_preset() {
    let scene = Scene::new().await;
    let window = &scene.window;
    window.draft_policy(POLICY).await;
    window.fill(&hook("try-command"), "git status").await;
    window.see_text(&hook("try-result"), "Passes").await;
    window.fill(&hook("try-command"), "git status && git push --force").await;
    window.see_text(&hook("try-result"), "Asks").await;
    window.fill(&hook("try-command"), "git status").await;
    window.see_text(&hook("try-result"), "Passes").await;

    window.click(&hook("preset-ask-everything")).await;
    window.see_text(&hook("try-result"), "Asks").await;
    scene.editor_shows("", "extends: ask-everything").await;
    scene.editor_shows("", "id: drafts").await;
    assert_eq!(window.count(&hook("row")).await, 0);
}

#[tokio::test]
async fn a_suggested_grant_is_used_then_revoked_and_the_next_action_asks() {
    let scene = Scene::new().await;
    let window = &scene.window;
    scene.approve_until_suggested("log.txt").await;
    window.open_rules("grants").await;
    window.see_text(&hook("suggestion"), "approved 5 times").await;
    window.click(&hook("suggestion-allow")).await;
    window.click(&hook("always-save")).await;
    window.see_text(&hook("grant"), "log.txt").await;
    window.see_no(&hook("always")).await;
    window.see_no(&hook("suggestion")).await;
    assert_eq!(scene.unasked("log.txt", "granted\n").await, State::Applied);
    window.see_text(&hook("grant"), "1 time").await;

    window.click(&hook("grant-revoke")).await;
    window.see(&hook("grants-none")).await;
    window.close_rules().await;
    let id = scene.stage("log.txt", "asked\n").await;
    scene.assert_undecided(&id).await;
    assert_eq!(scene.read("log.txt"), "granted\n");
}

#[tokio::test]
async fn an_edit_on_disk_counts_once_it_loads_and_is_approved() {
    let scene = Scene::new().await;
    let window = &scene.window;
    fs::write(scene.desktop.home().policy(), POLICY.replace("allow", "alow")).unwrap();
    window.see_text(&hook("settings-file-problem"), "policy.yaml").await;

    let id = scene.edit_policy_file(POLICY).await;
    window.see_no(&hook("settings-file-problem")).await;
    window.select(&id).await;
    window.see_text(&hook("card"), "id: drafts").await;
    let early = scene.stage("early.draft.md", "text\n").await;
    scene.assert_undecided(&early).await;
    window.see_no(&row(&early)).await;

    scene.approve_policy_file(&id).await;
    window.open_rules("force").await;
    window.see(&rule("drafts")).await;
    assert_eq!(scene.unasked("late.draft.md", "other\n").await, State::Applied);
}

#[tokio::test]
async fn a_draft_replaces_a_newer_policy_only_when_told_to() {
    let scene = Scene::new().await;
    let window = &scene.window;
    window.draft_policy(POLICY).await;
    window.close_rules().await;
    let id = scene.edit_policy_file(&POLICY.replace("id: ledger", "id: books")).await;
    scene.approve_policy_file(&id).await;

    window.open_rules("editor").await;
    window.see(&hook("draft-overtaken")).await;
    window.see_text(&hook("draft-status"), "No mistakes").await;
    window.see(&format!("{}:disabled", hook("draft-review"))).await;
    let stale = json!({ "text": POLICY, "replaces": "version: 1\n" });
    assert!(scene.refusal("review_policy", stale).await.contains("changed"));

    window.click(&hook("draft-insist")).await;
    window.save_draft().await;
    window.open_rules("force").await;
    window.see(&rule("ledger")).await;
    assert_eq!(window.count(&rule("books")).await, 0);
}

#[tokio::test]
async fn the_overview_follows_what_is_asked_allowed_and_refused() {
    let scene = Scene::new().await;
    let window = &scene.window;
    window.draft_policy(POLICY).await;
    window.save_draft().await;
    window.open_rules("overview").await;
    window.see(&hook("overview-empty")).await;
    window.close_rules().await;
    scene.approve_write("first.txt", "text\n").await;

    window.open_rules("overview").await;
    assert!(window.see(&hook("median")).await.starts_with(|first: char| first.is_ascii_digit()));
    scene.stage("second.txt", "text\n").await;
    for name in ["a.draft.md", "b.draft.md", "c.draft.md"] {
        assert_eq!(scene.unasked(name, "text\n").await, State::Applied);
    }
    assert_eq!(scene.unasked("ledger.csv", "1,2\n").await, State::Refused);
    let totals = async || window.texts("[data-testid^='total-']").await == ["2", "3", "1"];
    wait_until("the totals", totals).await;
    window.see_text(&format!("{} li", hook("noisiest-rules")), "notes").await;
    window.see_text(&format!("{} li", hook("noisiest-agents")), "2 questions").await;

    window.click(&hook("period-30")).await;
    window.click(&format!("{} summary", hook("day-table"))).await;
    let days = format!("{} tbody tr", hook("day-table"));
    wait_until("a row for each day", async || window.count(&days).await == 30).await;
    assert!(totals().await);
}
