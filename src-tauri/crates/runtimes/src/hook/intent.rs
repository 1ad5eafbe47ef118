//! What a tool call would do, in no dialect, and the request that puts it to the gate.

use countersign_core::api::StageRequest;
use countersign_core::policy::UNSANDBOXED;
use countersign_core::{Json, Performer, text};

use super::event::{Event, Phase};
use super::files::{self, Files};
use super::object;

const LINKS: &str = "links";
const MAX_NOTE_CHARS: usize = 2000;
const MAX_NAME_CHARS: usize = 200;

pub enum Intent {
    Command {
        script: String,
        cwd: String,
        cwd_assumed: bool,
        is_powershell: bool,
    },
    /// One file gets this text, whatever it held.
    Write(Files),
    Edit(Files),
    /// Its input is shown as it is.
    Tool,
}

impl Intent {
    /// `content` is given what the file holds now.
    pub fn write(event: &Event, name: &str, content: impl FnOnce(Option<&str>) -> String) -> Self {
        let mut files = Files::new(&event.cwd, String::new());
        let file = files.open(name);
        let content = content(file.text());
        file.set(&content);
        files.as_written = signed('+', &content);
        Self::Write(files)
    }

    /// `replace` gives the new text of a file that exists, or nothing if it cannot be sure.
    pub fn replacement(
        event: &Event,
        name: &str,
        (old, new): (&str, &str),
        replace: impl FnOnce(&str) -> Option<String>,
    ) -> Self {
        let mut files = Files::new(&event.cwd, signed('-', old) + &signed('+', new));
        let file = files.open(name);
        let after = match file.text() {
            Some(text) => files::with_line_feeds(text, replace),
            None => (old.is_empty() && file.is_read() && file.after.is_none()).then(|| new.into()),
        };
        match after {
            Some(after) => file.set(&after),
            None => files.is_exact = false,
        }
        Self::Edit(files)
    }

    pub fn files(&self) -> Option<&Files> {
        match self {
            Self::Write(files) | Self::Edit(files) => Some(files),
            Self::Command { .. } | Self::Tool => None,
        }
    }

    /// All but the time that it may wait.
    pub fn request(&self, event: &Event) -> StageRequest {
        let dialect = event.dialect();
        let project = Files::new(&event.cwd, String::new()).locate(&dialect.project(event));
        let (kind, mut args) = self.action(event, &project);
        if let Some(files) = self.files().filter(|files| !files.links.is_empty()) {
            args.set(LINKS, Json::of(&files.links));
        }
        if matches!(self, Self::Command { .. } | Self::Edit(_)) && dialect.leaves_sandbox(event) {
            args.set(UNSANDBOXED, Json::Bool(true));
        }
        StageRequest {
            session: Some(text::clip(&event.session, MAX_NAME_CHARS)),
            folder: Some(project),
            note: dialect.note(event).map(|note| text::clip(&note, MAX_NOTE_CHARS)),
            performer: Some(Performer::Agent),
            runtime_decides: event.phase == Phase::Before,
            ..StageRequest::new(kind, args)
        }
    }

    fn action(&self, event: &Event, project: &str) -> (String, Json) {
        match self {
            Self::Command { script, cwd, cwd_assumed, is_powershell } => {
                let mut args = object([("script", (**script).into()), ("cwd", (**cwd).into())]);
                if *cwd_assumed {
                    args.set("cwd_assumed", Json::Bool(true));
                }
                if *is_powershell {
                    args.set("shell", "powershell");
                }
                ("command.run".into(), args)
            }
            Self::Write(files) => {
                let (path, file) = files.by_path.first_key_value().expect("a write has a file");
                let content = file.text().unwrap_or_default();
                (
                    "file.write".into(),
                    object([("path", (**path).into()), ("content", content.into())]),
                )
            }
            Self::Edit(files) => {
                ("file.patch".into(), files.diff(project).unwrap_or_else(|| files.unread(project)))
            }
            Self::Tool => {
                let plain = |it: char| if it.is_ascii_graphic() { it } else { '_' };
                let name: String = event.tool.chars().take(MAX_NAME_CHARS).map(plain).collect();
                (format!("tool.{name}"), event.input.clone())
            }
        }
    }

    /// What to ask in the place of `request` if its files cannot be previewed.
    pub fn by_paths(&self, request: &StageRequest) -> Option<StageRequest> {
        let mut args = self.files()?.unread(request.folder.as_ref()?);
        for key in [LINKS, UNSANDBOXED] {
            if let Some(value) = request.args.get(key) {
                args.set(key, value.clone());
            }
        }
        (args != request.args).then(|| StageRequest {
            kind: "file.patch".into(),
            args,
            ..request.clone()
        })
    }
}

/// Each line after `sign`, as in a diff.
pub fn signed(sign: char, text: &str) -> String {
    text.split_terminator('\n').map(|line| format!("{sign}{line}\n")).collect()
}
