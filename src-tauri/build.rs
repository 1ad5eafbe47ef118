//! Builds the window's pages when they are stale, and declares the commands that they may call.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use tauri_build::{AppManifest, Attributes};

const UI: &str = "../ui";
const COMMANDS: &str = "src/commands/mod.rs";
const PERMISSION: &str = "gen/permissions/commands.toml";

fn main() {
    build_ui();
    list_locales();
    write_permission();
    let manifest = AppManifest::new().permissions_path_pattern(PERMISSION);
    tauri_build::try_build(Attributes::new().app_manifest(manifest))
        .expect("the Tauri configuration is valid");
}

/// Without an app manifest, Tauri opens every command to every webview. This one holds a single
/// permission for the handler's commands, and `capabilities/main.json` grants it to one window.
fn write_permission() {
    println!("cargo:rerun-if-changed={COMMANDS}");
    let source = fs::read_to_string(COMMANDS).expect("the list of commands is readable");
    let (_, list) = source.split_once("generate_handler![").expect("the handler lists commands");
    let names: Vec<_> = list
        .lines()
        .map(str::trim)
        .take_while(|line| *line != "]")
        .filter_map(|line| line.strip_suffix(',')?.rsplit("::").next())
        .collect();
    let permission =
        format!("[[permission]]\nidentifier = \"own-commands\"\ncommands.allow = {names:?}\n");
    let folder = Path::new(PERMISSION).parent().expect("the file is in a folder");
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(PERMISSION, permission))
        .expect("src-tauri/gen is writable");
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
    let settings =
        ["icons.ts", "index.html", "package-lock.json", "svelte.config.js", "vite.config.ts"];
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
