//! What an alert says, in each receiver's format. Nothing that an agent wrote can reach it.

use countersign_core::Time;
use reqwest::RequestBuilder;
use serde_json::json;

use crate::settings::AlertFormat;
use crate::store::alerts::Backlog;

pub struct Message<'a> {
    pub gate: &'a str,
    pub name: &'a str,
    pub backlog: &'a Backlog,
    pub now: Time,
}

impl Message<'_> {
    pub fn write(&self, format: AlertFormat, request: RequestBuilder) -> RequestBuilder {
        let text = self.text();
        match format {
            AlertFormat::Slack => {
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                request.json(&json!({ "text": text }))
            }
            AlertFormat::Ntfy => request.header("Title", "Countersign").body(text),
            AlertFormat::Json => request.json(&json!({
                "event": "waiting",
                "gate": self.gate,
                "name": self.name,
                "waiting": self.backlog.count,
                "oldest_staged_at": self.backlog.oldest,
                "text": text,
            })),
        }
    }

    fn text(&self) -> String {
        let (name, waited) = (self.name, span(self.now.seconds() - self.backlog.oldest.seconds()));
        match self.backlog.count {
            1 => format!("1 action waits for approval at {name}. It has waited {waited}."),
            count => format!(
                "{count} actions wait for approval at {name}. The oldest has waited {waited}."
            ),
        }
    }
}

fn span(seconds: i64) -> String {
    let (count, unit) = match seconds {
        ..60 => (seconds, "second"),
        60..7200 => (seconds / 60, "minute"),
        _ => (seconds / 3600, "hour"),
    };
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}
