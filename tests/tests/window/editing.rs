//! Editing files before approving: the text, single changes, and drafts.

use countersign_core::State;
use countersign_tests::desktop::{card, hook};
use countersign_tests::{request, wait_for, wait_until};
use serde_json::json;

use crate::scene::Scene;

const PATCH: &str = "\
--- a/list.txt
+++ b/list.txt
@@ -1,5 +1,5 @@
-one
+ONE
 two
 three
 four
-five
+FIVE
--- a/keep.txt
+++ b/keep.txt
@@ -1 +1 @@
-mine
+theirs
";

impl Scene {
    /// Opens the editor by its key.
    pub async fn edit(&self, id: &str) {
        self.window.review(id).await;
        self.desktop.press("e");
        self.window.see(&format!("{}:not(:disabled)", hook("edit-review"))).await;
    }

    /// Waits for the card that takes the place of `old`'s, and gives its id.
    pub async fn card_after(&self, old: &str) -> String {
        self.window.attribute(&format!("{}:not({})", hook("card"), card(old)), "data-id").await
    }

    /// A property of the text of the editor that is inside `within`.
    pub async fn in_editor(&self, within: &str, expression: &str) -> serde_json::Value {
        let script = format!(
            "const text = document.querySelector(arguments[0])?.shadowRoot?.querySelector('.cm-content');
             return text && ({expression})"
        );
        let host = json!(format!("{within} {}", hook("text-editor")));
        wait_for("the text editor", async || {
            Some(self.window.script(&script, std::slice::from_ref(&host)).await)
                .filter(|it| !it.is_null())
        })
        .await
    }

    pub async fn editor_shows(&self, within: &str, wanted: &str) {
        wait_until(&format!("{wanted:?} in the editor"), async || {
            self.in_editor(within, "text.innerText").await.as_str().unwrap().contains(wanted)
        })
        .await;
    }
}

#[tokio::test]
async fn a_retyped_file_keeps_its_other_bytes_and_is_reviewed_anew() {
    let scene = Scene::new().await;
    scene.write("app.ini", "old\n");
    let id = scene.stage("app.ini", "\u{feff}a=1\r\nb=\u{202e}2\nc=3\r\n").await;
    scene.edit(&id).await;
    scene.editor_shows("", "U+202E").await;
    let wrapping = scene.in_editor("", "getComputedStyle(text).whiteSpace").await;
    assert_eq!(wrapping, "break-spaces", "the content security policy let its styles through");

    // Each of these letters is a shortcut anywhere else.
    scene.desktop.press("End a d j t Return x");
    scene.editor_shows("", "a=1adjt\nx").await;
    scene.desktop.press("ctrl+Return");
    let edited = scene.card_after(&id).await;
    scene.window.see_text(&hook("diff"), "a=1adjt").await;
    scene.window.see_text(&hook("edited-by"), "Edited by").await;
    assert_eq!(scene.state(&edited).await, State::Staged);
    assert_eq!(scene.read("app.ini"), "old\n");

    scene.window.approve(&edited).await;
    assert_eq!(scene.outcome(&id).await.action.id, edited);
    assert_eq!(scene.read("app.ini"), "\u{feff}a=1adjt\r\nx\r\nb=\u{202e}2\nc=3\r\n");
}

#[tokio::test]
async fn a_hunk_and_a_file_can_be_left_out_of_a_patch() {
    let scene = Scene::new().await;
    scene.write("list.txt", "one\ntwo\nthree\nfour\nfive\n");
    scene.write("keep.txt", "mine\n");
    let args = json!({ "root": scene.desktop.workspace(), "patch": PATCH });
    let id = scene.stage_request(&request("file.patch", args)).await;
    scene.edit(&id).await;
    scene.window.click(&format!("{}[data-hunk='0']", hook("edit-hunk"))).await;
    scene.window.click(&format!("{}[data-file='1']", hook("edit-file-tick"))).await;
    scene.window.click(&hook("edit-review")).await;

    scene.window.approve(&scene.card_after(&id).await).await;
    assert_eq!(scene.outcome(&id).await.action.state, State::Applied);
    assert_eq!(scene.read("list.txt"), "one\ntwo\nthree\nfour\nFIVE\n");
    assert_eq!(scene.read("keep.txt"), "mine\n");
}

#[tokio::test]
async fn a_draft_outlives_its_card_and_the_page_and_holds_approval_back() {
    let scene = Scene::new().await;
    let (id, other) = (scene.stage("a.txt", "a\n").await, scene.stage("b.txt", "b\n").await);
    scene.edit(&id).await;
    scene.editor_shows("", "a").await;
    scene.desktop.press("z z");
    scene.editor_shows("", "zza").await;
    scene.window.review(&other).await;
    scene.window.script("setTimeout(() => location.reload()); window.old = true", &[]).await;
    wait_until("a new page", async || scene.window.script("return !window.old", &[]).await == true)
        .await;
    scene.window.select(&id).await;
    scene.editor_shows("", "zza").await;

    scene.desktop.press("Escape");
    scene.window.see_text(&hook("waits"), "unfinished edit").await;
    assert_eq!(scene.window.count(&hook("approve")).await, 0);
    scene.window.click(&hook("edit-drop")).await;
    scene.window.approve(&id).await;
    assert_eq!(scene.outcome(&id).await.action.id, id);
    assert_eq!(scene.read("a.txt"), "a\n");
}
