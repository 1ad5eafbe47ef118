//! Settings on git's command line that make it run another program.

use super::arguments::{Options, is_among, past_globals};
use super::reader::{Feed, Reader};
use super::word::Word;

/// The last parts of keys whose value is a command, as in `core.pager` and `diff.NAME.textconv`.
const COMMAND_KEYS: &str = "askpass browser clean difffilter driver editor external fsmonitor \
    gitproxy helper packobjectshook pager process program receivepack smudge textconv tunnel \
    uploadpack";
/// Sections and keys that bring in code which the line does not show.
const HIDING_SECTIONS: &str = "alias include includeif";
const HIDING_KEYS: &str = "allow hookspath templatedir";
/// Values that turn a pager, an editor or a hook off.
const INERT: &str = "cat : true false yes no on off 0 1 never /dev/null";

impl Reader {
    pub fn git_settings(&mut self, arguments: &[Word]) {
        let mut options = Options::default();
        if let [subcommand, rest @ ..] = past_globals("git", arguments, &mut options)
            && subcommand.text == "clone"
        {
            options.read_all(rest, "-c --config");
        }
        if options.values("--exec-path").any(|folder| !folder.text.is_empty()) {
            self.hidden();
        }
        for setting in options.values("-c --config") {
            self.git_setting(setting, false);
        }
        for setting in options.values("--config-env") {
            self.git_setting(setting, true);
        }
    }

    fn git_setting(&mut self, setting: &Word, from_environment: bool) {
        let (key, value) = setting.text.split_once('=').unwrap_or((&setting.text, ""));
        let lower = key.to_lowercase();
        let section = lower.split('.').next().unwrap_or_default();
        let name = lower.rsplit('.').next().unwrap_or_default();
        if is_among(section, HIDING_SECTIONS) || setting.dynamic && key.contains(['$', '`']) {
            return self.hidden();
        }
        if !from_environment && (value.is_empty() || is_among(value, INERT)) {
            return;
        }
        let runs = is_among(name, COMMAND_KEYS)
            || section == "pager"
            || name.ends_with("cmd")
            || name.ends_with("command")
            || name == "path" && is_among(section, "browser difftool man mergetool")
            || name == "update" && (from_environment || value.starts_with('!'));
        if is_among(name, HIDING_KEYS) || runs && from_environment {
            self.hidden();
        } else if runs {
            let mut code = setting.tail(key.len() + 1 + usize::from(value.starts_with('!')));
            if name == "helper" && !value.starts_with(['!', '/']) {
                code.text.insert_str(0, "git credential-");
            }
            self.start_script(&code, &Feed::default());
        }
    }
}
