//! Which app this is: there is one for each home folder, and one demo beside it.

use std::io;
use std::path::Path;

use countersign_client::home::Home;
use countersign_core::Digest;
use tauri::Wry;
use tauri::plugin::TauriPlugin;

use crate::window;

const BACKGROUND: &str = "--background";
const TAG_DIGITS: usize = 12;

/// Launches with the same identifier find each other.
pub fn identifier(product: &str, home: &Home, demo: bool) -> io::Result<String> {
    Ok(format!("{product}.{}{}", if demo { "demo" } else { "home" }, tag(home)?))
}

/// In a second launch, this ends the process once the first has been told.
pub fn raise_the_first() -> TauriPlugin<Wry> {
    tauri_plugin_single_instance::init(|app, args, _| {
        if !args.iter().any(|arg| arg == BACKGROUND) {
            window::raise(app);
        }
    })
}

/// A login has none of this launch's environment, so its entry names a home folder that was chosen.
pub fn start_at_login(home: &Home, chosen: bool) -> io::Result<TauriPlugin<Wry>> {
    let mut entry = tauri_plugin_autostart::Builder::new().arg(BACKGROUND);
    if chosen {
        entry = entry.app_name(format!("Countersign-{}", tag(home)?));
        entry = entry.args(["--home".to_owned(), entry_argument(home.path())]);
    }
    Ok(entry.build())
}

fn tag(home: &Home) -> io::Result<String> {
    let real = home.path().canonicalize()?;
    Ok(Digest::of(real.as_os_str().as_encoded_bytes()).to_string()[..TAG_DIGITS].to_owned())
}

/// The plugin writes arguments into the system's entry as they are.
fn entry_argument(path: &Path) -> String {
    let path = path.display().to_string();
    if cfg!(target_os = "macos") {
        path.replace('&', "&amp;").replace('<', "&lt;")
    } else if cfg!(windows) {
        format!("\"{}\"", path.trim_end_matches('\\'))
    } else {
        // A desktop entry is unescaped twice: as a string, and then as a command line.
        let escape = |character| match character {
            '"' | '`' | '$' => format!(r"\\{character}"),
            '\\' => r"\\\\".into(),
            '\n' => r"\n".into(),
            '%' => "%%".into(),
            _ => character.to_string(),
        };
        format!("\"{}\"", path.chars().map(escape).collect::<String>())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_home_folder_is_one_word_of_a_desktop_entry() {
        assert_eq!(entry_argument(Path::new(r#"/a b/$c"100%\"#)), r#""/a b/\\$c\\"100%%\\\\""#);
    }
}
