//! Puts an operator's edit back into the terms of the tool that the model called.

use countersign_core::{Action, Json, text};
use countersign_preview::Request;

use super::Rewrite;
use super::event::Event;
use super::files::Files;
use super::intent::Intent;

const MAX_TOLD_CHARS: usize = 6000;

/// `None` unless the runtime can be made to do exactly what `action` holds.
pub fn rewrite(event: &Event, intent: &Intent, action: &Action) -> Option<Rewrite> {
    let (dialect, args) = (event.dialect(), action.args.as_ref()?);
    let wanted = intent.files().map(|files| planned(files, &action.kind, args));
    let input = match (intent, &wanted) {
        (_, Some(wanted)) => dialect.input_for(event, wanted.as_ref()?)?,
        (Intent::Command { .. }, _) => event.input_with([("command", args.get("script")?.clone())]),
        _ => args.clone(),
    };
    // The new input is read as any call is, so that a tool's own habits cannot bend the edit.
    let edited = event.with_input(input);
    let would = dialect.intent(&edited).ok()?;
    let is_faithful = match &wanted {
        Some(wanted) => would.files()?.effect()? == wanted.as_ref()?.effect()?,
        None => would.request(&edited).args == *args,
    };
    (is_faithful && dialect.takes(event, &edited.input))
        .then(|| Rewrite { input: edited.input, notice: notice(action) })
}

/// `files` as the action with these arguments would leave them, if it touches no others.
pub fn planned(files: &Files, kind: &str, args: &Json) -> Option<Files> {
    let Ok(Request::Files(request)) = Request::parse(kind, args) else { return None };
    let unchanged =
        |path: &String| files.by_path.get(path).map(|file| file.change(path, file.before()));
    let mut changes = request.paths().iter().map(unchanged).collect::<Option<Vec<_>>>()?;
    request.change(&mut changes).ok()?;

    let mut wanted = files.clone();
    wanted.is_exact = true;
    wanted.by_path.values_mut().for_each(|file| file.after = file.before());
    for change in changes {
        // No runtime's edit can make a file executable.
        if change.after.as_ref().is_some_and(|after| after.mode.is_some()) {
            return None;
        }
        wanted.at(change.target.path).after = change.after.map(|after| after.bytes);
    }
    Some(wanted)
}

pub fn notice(action: &Action) -> String {
    format!(
        "{} edited this call before approving it. What ran in its place: {}",
        editor(action),
        version(action)
    )
}

pub fn refusal(action: &Action) -> String {
    format!(
        "{} edited this call, and the edit cannot be passed to this tool, so nothing ran. Do not \
         repeat the original. Make a call that does this instead: {}",
        editor(action),
        version(action)
    )
}

fn editor(action: &Action) -> String {
    format!("The operator ({})", action.edited_by.as_deref().unwrap_or_default())
}

fn version(action: &Action) -> String {
    text::clip(&action.args.as_ref().unwrap_or(&Json::Null).to_string(), MAX_TOLD_CHARS)
}
