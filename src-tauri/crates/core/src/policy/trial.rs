//! A case made up to try rules on: a staging request, with what the gate would have found out.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rust_decimal::Decimal;
use serde::Deserialize;

use super::kinds::ADDRESSES;
use super::{Case, Policy, Subject, Usage};
use crate::shell::Script;
use crate::{Json, Performer, Time};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    pub kind: String,
    #[serde(default = "no_fields")]
    pub args: Json,
    session: Option<String>,
    performer: Option<Performer>,
    #[serde(rename = "note")]
    _note: Option<String>,
    #[serde(rename = "ttl_seconds")]
    _ttl_seconds: Option<u64>,
    agent: Option<String>,
    #[serde(default)]
    facts: IndexMap<String, Json>,
    items: Option<Vec<Json>>,
    #[serde(default)]
    findings: Vec<String>,
    spend: Option<Spend>,
    recent: Option<Json>,
    now: Option<Time>,
    runtime_decides: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Spend {
    today: Json,
}

fn no_fields() -> Json {
    Json::Object(Box::default())
}

impl Trial {
    /// What its arguments alone say. Relative paths start at `folder`, and no link is followed.
    pub fn subject(&self, folder: &str) -> Result<Subject, String> {
        let Json::Object(mut args) = self.args.clone() else {
            return Err("args: expected an object".into());
        };
        let mut settle = |key: &str| match args.get_mut(key) {
            Some(Json::String(path)) => {
                *path = absolute(folder, path);
                Some(path.clone())
            }
            _ => None,
        };
        let (mut files, mut facts, mut script) = (Vec::new(), IndexMap::new(), None);
        if self.kind.starts_with("file.") {
            settle("root");
            files.extend(settle("path"));
            facts.insert("paths".to_owned(), Json::of(&files));
        } else if self.kind == "command.run" {
            let cwd = settle("cwd").unwrap_or_else(|| folder.to_owned());
            script = match (args.get("script"), args.get("argv").map(Json::decode::<Vec<String>>)) {
                (None, None) => None,
                (Some(Json::String(text)), None) => Some(Script::of_text(text, &cwd)),
                (None, Some(Ok(argv))) => Some(Script::of_argv(&argv, &cwd)),
                _ => return Err("args: give either `script`, as text, or `argv`, as a list".into()),
            };
            args.insert("cwd".to_owned(), Json::String(cwd));
        } else if self.kind == "email.send" {
            for (_, field) in args.iter_mut().filter(|(key, _)| ADDRESSES.contains(&key.as_str())) {
                if let Json::String(_) = field {
                    *field = Json::Array(vec![field.clone()]);
                }
            }
        }
        let by_agent = self.kind == "command.run" || self.kind.starts_with("tool.");
        Ok(Subject {
            kind: self.kind.clone(),
            performer: if by_agent { Performer::Agent } else { Performer::Gate },
            args: Json::Object(args),
            items: Json::Array(Vec::new()),
            facts: Json::Object(Box::new(facts)),
            files,
            links: Default::default(),
            script,
        })
    }

    /// Lays what it states over `subject`. `now` is for a trial that states no time.
    pub fn case(
        self,
        mut subject: Subject,
        policy: &Policy,
        now: Time,
    ) -> Result<(Case, Usage), String> {
        let usage = self.usage(policy)?;
        if let Json::Object(facts) = &mut subject.facts {
            facts.extend(self.facts);
            if let Some(Json::Object(cart)) = facts.get_mut("cart") {
                // ISO 4217 for "no currency".
                cart.entry("currency".to_owned()).or_insert(Json::String("XXX".into()));
            }
        }
        if subject.files.is_empty() {
            let paths = subject.facts.get("paths").and_then(|paths| paths.decode().ok());
            subject.files = paths.filter(|_| self.kind.starts_with("file.")).unwrap_or_default();
        }
        subject.items = self.items.map_or(subject.items, Json::Array);
        subject.performer = self.performer.unwrap_or(subject.performer);
        let case = Case {
            subject,
            agent: self.agent.unwrap_or_else(|| "agent".to_owned()),
            session: self.session,
            findings: self.findings,
            runtime_decides: self.runtime_decides.unwrap_or(true),
            restraint: None,
            now: self.now.unwrap_or(now),
        };
        Ok((case, usage))
    }

    fn usage(&self, policy: &Policy) -> Result<Usage, String> {
        let spent_today = self.spend.as_ref().map_or(Some(Decimal::ZERO), |it| it.today.decimal());
        let spent_today = spent_today.ok_or("spend.today: expected an amount such as 120.50")?;
        let shape = |_| "recent: expected a count, or a count for each glob";
        let (for_all, by_glob) = match &self.recent {
            None => (0, BTreeMap::new()),
            Some(count @ Json::Number(_)) => (count.decode().map_err(shape)?, BTreeMap::new()),
            Some(counts) => (0, counts.decode::<BTreeMap<String, u64>>().map_err(shape)?),
        };
        let recent = policy.needs(&self.kind).recent.into_iter().map(|window| {
            let count = by_glob.get(&window.kinds).copied().unwrap_or(for_all);
            (window, count)
        });
        Ok(Usage { recent: recent.collect(), spent_today })
    }
}

fn absolute(folder: &str, path: &str) -> String {
    let start = if path.starts_with('/') { "" } else { folder };
    let mut steps = Vec::new();
    for step in start.split('/').chain(path.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            step => steps.push(step),
        }
    }
    format!("/{}", steps.join("/"))
}
