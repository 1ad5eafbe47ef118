//! Files as images, by field and by cell, and a list of very many.

use std::fs;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use countersign_tests::desktop::hook;
use countersign_tests::{request, wait_until};
use serde_json::json;

use crate::scene::Scene;

const SMALL: &[u8] = include_bytes!("../../../src-tauri/icons/32x32.png");
const LARGE: &[u8] = include_bytes!("../../../src-tauri/icons/128x128.png");

async fn stage_bytes(scene: &Scene, path: &str, bytes: &[u8]) {
    let args = json!({ "path": path, "content_base64": BASE64_STANDARD.encode(bytes) });
    let id = scene.stage_request(&request("file.write", args)).await;
    scene.window.review(&id).await;
}

async fn rows(scene: &Scene, change: &str) -> Vec<String> {
    let rows = scene.window.texts(&format!("{} [data-change={change}]", hook("table"))).await;
    rows.iter().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[tokio::test]
async fn images_are_drawn_before_and_after_unless_they_are_huge() {
    let scene = Scene::new().await;
    fs::write(scene.path("logo.png"), SMALL).unwrap();
    stage_bytes(&scene, "logo.png", LARGE).await;
    scene.window.see_text(&hook("image-after"), "PNG · 128 × 128").await;
    let widths = "return [...document.querySelectorAll('figure img')].map((it) => it.naturalWidth)";
    wait_until("both images", async || scene.window.script(widths, &[]).await == json!([32, 128]))
        .await;

    let mut huge = SMALL.to_vec();
    huge[16..24].copy_from_slice(&[60_000u32.to_be_bytes(); 2].concat());
    stage_bytes(&scene, "huge.png", &huge).await;
    scene.window.see_text(&hook("image-after"), "Too large to draw").await;
    assert_eq!(scene.window.count("figure img").await, 0);
}

#[tokio::test]
async fn fault_20_json_and_csv_are_compared_by_their_exact_values() {
    let scene = Scene::new().await;
    scene.write("shop.json", r#"{"rates": {"express": 19.90}, "zip": "007"}"#);
    stage_bytes(&scene, "shop.json", br#"{"zip": "007", "rates": {"express": 19.9}}"#).await;
    scene.window.click(&hook("view-table")).await;
    scene.window.see_text(&hook("table-counts"), "1 changed, 0 added").await;
    assert_eq!(rows(&scene, "changed").await, ["~rates.express 19.90 19.9"]);

    let prices = |price: &str| -> String {
        let rows: String = (1..=5000).map(|sku| format!("{sku:05};{price}\r\n")).collect();
        format!("\u{feff}Prices;\r\nsku;price\r\n{rows}")
    };
    scene.write("prices.csv", &prices("19,90"));
    stage_bytes(&scene, "prices.csv", (prices("19,9") + "new;1\r\n").as_bytes()).await;
    scene.window.see_text(&hook("view-table"), "By cell").await;
    scene.window.focus();
    scene.desktop.press("v");
    scene.window.see_text(&hook("table-counts"), "5,000 changed, 1 added").await;
    let changed = rows(&scene, "changed").await;
    assert_eq!((changed.len(), changed[0].as_str()), (100, "~3 00001 19,90 → 19,9"));
    scene.desktop.press("n");
    scene.window.see_text(&hook("table"), "00101").await;
}

#[tokio::test]
async fn one_of_a_thousand_files_is_found_by_its_name() {
    let scene = Scene::new().await;
    let file = |n| format!("--- /dev/null\n+++ b/note-{n}.txt\n@@ -0,0 +1 @@\n+text of {n}\n");
    let patch: String = (0..1000).map(file).collect();
    let id =
        scene.stage_request(&request("file.patch", json!({ "patch": patch, "root": "." }))).await;
    scene.window.review(&id).await;
    assert!(scene.window.count(&hook("file")).await < 200);

    scene.window.fill(&hook("file-filter"), "note-876").await;
    wait_until("one match", async || scene.window.count(&hook("file")).await == 1).await;
    scene.window.focus();
    scene.desktop.press("Down");
    scene.window.see_text(&hook("diff"), "text of 876").await;
}
