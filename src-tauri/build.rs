//! Builds the window's pages when they are stale, and declares the commands that they may call.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use tauri_build::{AppManifest, Attributes};

const UI: &str = "../ui";

/// A command is also listed in `src/commands/mod.rs` and allowed in `capabilities/main.json`.
const COMMANDS: &[&str] = &[
    "launch",
    "retry_launch",
    "create_key",
    "unlock",
    "kept",
    "keep",
    "list",
    "locate",
    "summarise_batch",
    "decide_in_batch",
    "check_audit",
    "export_audit",
    "export_history",
    "card",
    "preview_rows",
    "preview_locate",
    "preview_find",
    "preview_table",
    "preview_image",
    "decide",
    "refresh",
    "settle",
    "considered",
    "offer_grant",
    "save_grant",
    "change_standing",
    "edit_start",
    "edit_fields",
    "edit_hunks",
    "edit_text",
    "edit",
    "undo",
    "timeline",
    "pick_folder",
    "add_workspace",
    "remove_workspace",
    "add_agent",
    "remove_agent",
    "setup",
    "settings",
    "allow_commands",
    "set_retention",
    "add_mcp_server",
    "remove_mcp_server",
    "start_mcp_server",
    "review_mcp_server",
    "connections",
    "plan_connection",
    "apply_connection",
    "save_mail",
    "remove_mail",
    "send_test_mail",
    "save_endpoint",
    "remove_endpoint",
    "save_backend",
    "save_limits",
    "remove_backend",
    "test_backend",
    "pick_list",
    "save_connector",
    "remove_connector",
    "test_connector",
    "respond",
    "read_invitation",
    "pair_gate",
    "forget_gate",
    "reconnect_gate",
    "accept_new_log",
    "unlock_for",
    "lock_gates",
    "rules",
    "suggestions",
    "overview",
    "revoke_grant",
    "check_policy",
    "choose_preset",
    "try_command",
    "review_policy",
    "save_policy",
    "set_paused",
    "set_quiet_hours",
    "set_start_at_login",
    "quit",
    "demo_story",
    "reset_demo",
];

fn main() {
    build_ui();
    list_locales();
    let manifest = AppManifest::new().commands(COMMANDS);
    tauri_build::try_build(Attributes::new().app_manifest(manifest))
        .expect("the Tauri configuration is valid");
}

fn build_ui() {
    let ui = Path::new(UI);
    let page = ui.join("dist/index.html");
    let sources = sources(ui);
    for path in sources.iter().chain([&page]) {
        println!("cargo:rerun-if-changed={}", path.display());
    }
    let edited = sources.iter().filter_map(|path| last_change(path)).max().expect("ui/ has files");
    if last_change(&page) >= Some(edited) {
        return;
    }
    let installed = last_change(&ui.join("node_modules/.package-lock.json"));
    if installed < last_change(&ui.join("package-lock.json")) {
        npm(&["ci", "--no-audit", "--no-fund"]);
    }
    npm(&["run", "build"]);
    // Cargo would run this script again for a watched file that is newer than the script's start.
    let page = File::options().write(true).open(page);
    page.and_then(|page| page.set_modified(edited)).expect("the build wrote index.html");
}

/// Bindings are left out: every test run rewrites them, and types do not reach the bundle.
fn sources(ui: &Path) -> Vec<PathBuf> {
    let settings = ["index.html", "package-lock.json", "svelte.config.js", "vite.config.ts"];
    children(&ui.join("src"))
        .filter(|path| !path.ends_with("bindings"))
        .chain(settings.map(|name| ui.join(name)))
        .chain([PathBuf::from("icons/icon.svg")])
        .collect()
}

/// The table that `src/strings.rs` includes, so that a new language is only a new folder.
fn list_locales() {
    println!("cargo:rerun-if-changed=../locales");
    let name = |path: &Path| path.file_name().expect("it was listed").display().to_string();
    let mut rows = Vec::new();
    for folder in children(Path::new("../locales")) {
        for file in children(&folder).filter(|it| it.extension() == Some("ftl".as_ref())) {
            let text = fs::read_to_string(&file).expect("a Fluent file is UTF-8");
            rows.push(format!("{:?}", (name(&folder), name(&file), text)));
        }
    }
    rows.sort();
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("locales.rs"), format!("&[{}]", rows.join(","))).expect("it is ours");
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn last_change(path: &Path) -> Option<SystemTime> {
    let own = fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    children(path).filter_map(|child| last_change(&child)).chain(own).max()
}

fn npm(args: &[&str]) {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(args)
        .current_dir(UI)
        // The build needs the development dependencies, whatever the shell says.
        .env_remove("NODE_ENV")
        .stdout(Stdio::from(std::io::stderr()))
        .status()
        .expect("building the window needs Node.js 20 or later, with npm");
    assert!(status.success(), "`npm {}` failed in ui/", args.join(" "));
}
