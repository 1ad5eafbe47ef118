//! Finding one's way in a long queue: groups, filters, the palette and the shortcut sheet.

use countersign_core::api::StageRequest;
use countersign_core::{Json, State};
use countersign_tests::desktop::{card, hook, row};
use countersign_tests::{file_write, wait_until};
use serde_json::json;

use crate::scene::Scene;

pub fn in_session(session: &str, name: &str) -> StageRequest {
    StageRequest { session: Some(session.into()), ..file_write(name, "one\ntwo\n") }
}

pub fn tool(name: &str) -> StageRequest {
    StageRequest::new(format!("tool.{name}"), Json::parse(br#"{"ticket": 4711}"#).unwrap())
}

impl Scene {
    /// Waits until the list draws just these rows, in this order.
    pub async fn see_rows(&self, ids: &[&String]) {
        let script = "return [...document.querySelectorAll(arguments[0])].map((row) => row.id)";
        wait_until(&format!("the rows {ids:?}"), async || {
            self.window.script(script, &[json!(hook("row"))]).await == json!(ids)
        })
        .await;
    }

    /// The system draws a select's menu, where the driver cannot reach.
    pub async fn choose(&self, select: &str, value: &str) {
        let script = "const select = document.querySelector(arguments[0]);
            select.value = arguments[1];
            select.dispatchEvent(new Event('change', { bubbles: true }))";
        self.window.see(&hook(select)).await;
        self.window.script(script, &[json!(hook(select)), json!(value)]).await;
    }

    pub async fn stage_unseen(&self, request: &StageRequest) -> String {
        self.agent.stage(request).await.unwrap().action.id
    }

    /// How far the row is below the top of the list, if all of it is in sight.
    async fn row_top(&self, id: &str) -> Option<f64> {
        let script = "const row = document.querySelector(arguments[0])?.getBoundingClientRect();
            const list = document.querySelector('[role=listbox]').getBoundingClientRect();
            return row?.top >= list.top && row.bottom <= list.bottom + 1 ? row.top - list.top : null";
        self.window.script(script, &[json!(row(id))]).await.as_f64()
    }
}

#[tokio::test]
async fn the_waiting_list_is_grouped_by_session_and_can_be_filtered() {
    let scene = Scene::new().await;
    let style = scene.stage_request(&in_session("website", "style.css")).await;
    let secret = scene.stage_request(&in_session("deploy", ".env")).await;
    let page = scene.stage_request(&in_session("website", "page.html")).await;
    let call = scene.stage_request(&tool("close_ticket")).await;

    scene.see_rows(&[&call, &secret, &style, &page]).await;
    let headings = scene.window.texts(&hook("group")).await;
    assert!(headings[1].contains("deploy") && headings[1].trim().ends_with('1'), "{headings:?}");
    assert!(headings[2].contains("website") && headings[2].trim().ends_with('2'), "{headings:?}");
    assert_eq!(scene.window.attribute(&row(&style), "aria-selected").await, "true");
    scene.window.see_text(&row(&style), "left").await;

    scene.window.click(&hook("filter-flagged")).await;
    scene.see_rows(&[&secret]).await;
    scene.window.see(&card(&secret)).await;
    scene.window.click(&hook("filter-clear")).await;
    scene.choose("filter-kind", "tool").await;
    scene.see_rows(&[&call]).await;
    scene.choose("filter-kind", "").await;
    scene.window.fill(&hook("list-search"), "websi").await;
    scene.see_rows(&[&style, &page]).await;
    scene.choose("filter-kind", "mail").await;
    scene.window.see_text(&hook("empty"), "Nothing matches").await;
}

#[tokio::test]
async fn a_link_scrolls_to_its_row_and_arrivals_above_leave_it_in_place() {
    let scene = Scene::new().await;
    let first = scene.stage_request(&in_session("a", "shared.txt")).await;
    for index in 0..80 {
        scene.stage_unseen(&in_session(&format!("m{}", index % 5), &format!("{index}.txt"))).await;
    }
    let far = StageRequest { session: Some("z".into()), ..file_write("shared.txt", "other\n") };
    let far = scene.stage_unseen(&far).await;
    scene.window.see_text(&hook("tab-waiting"), "82").await;
    scene.window.fill(&hook("list-search"), "one").await;
    scene.window.see(&hook("filter-clear")).await;

    scene.window.click(&format!("{} {} button", card(&first), hook("overlap"))).await;

    scene.window.see(&card(&far)).await;
    let top = countersign_tests::wait_for("its row", async || scene.row_top(&far).await).await;
    scene.stage_unseen(&in_session("b", "newcomer.txt")).await;
    scene.window.see_text(&hook("tab-waiting"), "83").await;
    assert_eq!(scene.row_top(&far).await, Some(top));
    assert_eq!(scene.window.attribute(&row(&far), "aria-selected").await, "true");
}

#[tokio::test]
async fn the_sheet_lists_the_keys_and_the_palette_runs_them() {
    let scene = Scene::new().await;
    let id = scene.stage("note.txt", "text\n").await;
    scene.window.review(&id).await;
    scene.window.focus();

    scene.desktop.press("question");
    let sheet = scene.window.see(&hook("shortcut-sheet")).await;
    assert!(sheet.contains("Approve") && sheet.contains("Go to History"), "{sheet}");
    scene.desktop.press("a Escape");
    scene.window.see_no(&hook("shortcut-sheet")).await;

    scene.desktop.press("ctrl+k");
    let input = format!("{} input:focus", hook("palette"));
    scene.window.fill(&input, "approve").await;
    scene.window.see_text("[data-command-item][data-selected]", "Approve").await;
    assert_eq!(scene.state(&id).await, State::Staged);
    scene.desktop.press("Return");
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);

    scene.desktop.press("ctrl+k");
    scene.window.fill(&input, "to history").await;
    scene.window.see_text("[data-command-item][data-selected]", "Go to History").await;
    scene.desktop.press("Return");
    scene.window.see(&format!("{}[data-state='applied']", row(&id))).await;
}
