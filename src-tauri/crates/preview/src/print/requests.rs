//! Commands, mail and HTTP requests for a terminal.

use super::{Line, Printer, Tone, plain, with};
use crate::command::{Command, Joint};
use crate::mail::{FindingKind, Link, Mail};
use crate::sheet::Sheet;
use crate::web_request::WebRequest;

impl Printer {
    pub(super) fn item(&mut self, text: String) {
        let text = format!(" {}", text.replace("\r\n", "↵").replace('\n', "↵"));
        self.0.push(Line { tone: Tone::Context, text });
    }

    fn unlisted(&mut self, count: usize) {
        if count > 0 {
            self.heading(format!("and {count} more"));
        }
    }

    pub(super) fn command(&mut self, command: &Command, text: &Sheet) {
        let limit = command.time_limit_seconds.map(|it| format!(", for at most {it} seconds"));
        let folder = command.folder.as_ref().map(|folder| format!(" in {}", plain(folder)));
        let heading = format!("run{}{}", folder.unwrap_or_default(), limit.unwrap_or_default());
        self.listing(heading, text);
        if command.step_count > 1 {
            self.heading(format!("{} simple commands", command.step_count));
            for step in &command.steps {
                let joint = match step.joint {
                    None => "",
                    Some(Joint::And) => "&& ",
                    Some(Joint::Or) => "|| ",
                    Some(Joint::Pipe) => "| ",
                    Some(Joint::Substitution) => "↳ ",
                };
                let words: Vec<_> = step.words.iter().map(|word| plain(&word.text)).collect();
                self.item(format!("{}{joint}{}", "  ".repeat(step.depth.min(8)), words.join(" ")));
            }
            self.unlisted(command.step_count - command.steps.len());
        }
        if let Some(line) = command.unparsed_line {
            self.heading(format!("line {line} cannot be split, so commands may be unlisted"));
        }
    }

    pub(super) fn request(&mut self, request: &WebRequest, sheets: &[Sheet]) {
        self.heading(format!("{} {}", request.method, plain(&request.url)));
        for header in &request.headers {
            self.item(format!("{}: {}", plain(&header.name), plain(&header.value)));
        }
        let endpoint = plain(&request.endpoint);
        self.heading(match request.gate_sends {
            true => format!("the gate adds the credential of {endpoint}, if it has one"),
            false => format!("the agent sends it itself, to what it calls {endpoint}"),
        });
        for (name, sheet) in
            [("body", request.text.or(request.fields)), ("arguments", request.arguments)]
        {
            sheet.into_iter().for_each(|sheet| self.listing(name.into(), &sheets[sheet]));
        }
    }

    pub(super) fn links(&mut self, links: &[Link], unlisted: usize) {
        for link in links {
            let host = link.host.as_deref().unwrap_or("no host");
            let claim = with(", though its text names ", &link.claims, "");
            self.heading(format!("link to {host}{claim}: {}", plain(&link.url)));
        }
        self.unlisted(unlisted);
    }

    pub(super) fn mail(&mut self, mail: &Mail, sheets: &[Sheet]) {
        mail.from.iter().for_each(|from| self.heading(format!("From: {}", plain(from))));
        for (field, recipients) in [("To", &mail.to), ("Cc", &mail.cc), ("Bcc", &mail.bcc)] {
            for one in recipients {
                let first = if one.first_time { " [first mail to this address]" } else { "" };
                let name = with(" (", &one.name, ")");
                self.heading(format!("{field}: {}{name}{first}", plain(&one.address)));
            }
        }
        self.listing(format!("Subject: {}", plain(&mail.subject)), &sheets[mail.text]);
        if let Some(source) = mail.source {
            let note = if mail.html.is_none() { ", too complex to check" } else { "" };
            self.listing(format!("HTML part{note}"), &sheets[source]);
        }
        for file in &mail.attachments {
            let (name, kind) = (plain(&file.name), plain(&file.content_type));
            let heading =
                format!("attached: {name}, {kind}, {} bytes, SHA-256 {}", file.size, file.sha256);
            match file.sheet {
                Some(sheet) => self.listing(heading, &sheets[sheet]),
                None => self.heading(heading),
            }
        }
        self.links(&mail.links, mail.link_count - mail.links.len());
        for finding in &mail.findings {
            let kind = match finding.kind {
                FindingKind::Invisible => "invisible text",
                FindingKind::StyleSheet => "style sheet",
                FindingKind::Element => "element",
                FindingKind::Remote => "remote content",
                FindingKind::EmbeddedImage => "embedded image",
                FindingKind::Comment => "comment",
                FindingKind::Attribute => "attribute",
                FindingKind::Property => "style",
            };
            self.heading(format!("{kind}: {}", plain(&finding.detail)));
        }
        self.unlisted(mail.finding_count - mail.findings.len());
    }
}
