//! Tests somebody's backend through the gate's own client. It never calls `/apply`.

use std::collections::HashSet;

use countersign_core::Json;
use countersign_core::backend::{Access, Call, Described, Item};
use countersign_core::guardrails::{Guarded, has_readable_cart};
use secrecy::SecretString;

use super::caller::Caller;
use super::catalog::{Catalog, Entry};
use super::client::Failure;
use crate::settings::check_url;
use crate::{BackendSettings, Code, Result, blocking};

const NO_SUCH_OPERATION: &str = "countersign_no_such_operation";
const SAMPLE: &str = "give it an input with --try OPERATION=JSON";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grade {
    Fine,
    Warning,
    Problem,
}

pub struct Remark {
    pub grade: Grade,
    pub topic: &'static str,
    pub what: String,
    /// Empty if it is fine.
    pub fix: &'static str,
}

struct Checker {
    client: Caller,
    remarks: Vec<Remark>,
}

/// `samples` are inputs to read or describe, besides the `examples` in the schemas of writes.
pub async fn check(
    settings: BackendSettings,
    bearer: Option<SecretString>,
    samples: &[Call],
) -> Result<Vec<Remark>> {
    if settings.csv.is_none() {
        check_url(&settings.url)
            .map_err(|why| Code::Settings.because(format!("the URL cannot be used: {why}")))?;
    }
    let connect = move || Caller::new(&settings).map_err(|why| Code::Settings.because(why));
    let client = blocking(connect).await?.with_bearer(bearer);
    let mut checker = Checker { client, remarks: Vec::new() };
    if let Some(catalog) = checker.operations().await {
        checker.bearer().await;
        checker.refusals().await;
        for sample in samples.iter().filter(|it| catalog.entry(&it.operation).is_none()) {
            let what = format!("there is no operation {} to try", sample.operation);
            checker.problem("operations", what, "name one that /operations lists");
        }
        for entry in catalog.entries() {
            checker.operation(entry, samples, &catalog).await;
        }
    }
    Ok(checker.remarks)
}

impl Checker {
    fn fine(&mut self, topic: &'static str, what: String) {
        self.remarks.push(Remark { grade: Grade::Fine, topic, what, fix: "" });
    }

    fn warn(&mut self, topic: &'static str, what: String, fix: &'static str) {
        self.remarks.push(Remark { grade: Grade::Warning, topic, what, fix });
    }

    fn problem(&mut self, topic: &'static str, what: String, fix: &'static str) {
        self.remarks.push(Remark { grade: Grade::Problem, topic, what, fix });
    }

    async fn operations(&mut self) -> Option<Catalog> {
        const TOPIC: &str = "operations";
        const SHAPE: &str =
            "answer GET /operations with {operations: [{name, type, description, input_schema}]}";
        let catalog = match self.client.operations().await {
            Ok(operations) => Catalog::new(operations),
            Err(failure) => {
                let fix = match &failure {
                    _ if matches!(self.client, Caller::List(..)) => "correct the path, or the file",
                    Failure::Unsent(_) => "start the backend, or correct the URL",
                    failure if wants_token(failure) => {
                        "give the check the bearer token that the backend wants"
                    }
                    _ => SHAPE,
                };
                self.problem(TOPIC, format!("the backend {failure}"), fix);
                return None;
            }
        };
        for (name, why) in &catalog.faults {
            self.problem(
                TOPIC,
                format!("{name}: {why}"),
                "mend it; until then the gate leaves it out",
            );
        }
        let [reads, writes] = [Access::Read, Access::Write].map(|it| catalog.names(it).count());
        match (reads, writes) {
            (0, 0) => self.problem(TOPIC, "it lists none that can be used".into(), SHAPE),
            _ => self.fine(TOPIC, format!("{reads} to read, {writes} to write")),
        }
        if reads == 0 && writes > 0 {
            let fix = "add a read that returns `ids`, or set `provenance: false`";
            self.warn(
                TOPIC,
                "with no read, provenance refuses every change to what exists".into(),
                fix,
            );
        }
        Some(catalog)
    }

    async fn bearer(&mut self) {
        if matches!(self.client, Caller::List(..)) {
            return;
        }
        let stranger = self.client.with_bearer(None);
        match stranger.operations().await {
            Err(failure) if wants_token(&failure) => {
                let what = "/operations refuses a caller without the token; /apply was not tried";
                self.fine("bearer", what.into());
            }
            Err(failure) => {
                let what = format!("asked without the token, the backend {failure}");
                self.problem("bearer", what, "answer 401 or 403 on every route, /apply above all");
            }
            Ok(_) => {
                let fix = "unless /apply checks the mark's signature, want a token that only the gate holds";
                self.warn("bearer", "it answers anyone who can reach it, an agent too".into(), fix);
            }
        }
    }

    async fn refusals(&mut self) {
        let call =
            Call { operation: NO_SUCH_OPERATION.into(), input: Json::Object(Box::default()) };
        let failures =
            [self.client.read(&call).await.err(), self.client.describe(&call).await.err()];
        for (route, failure) in ["/read", "/describe"].into_iter().zip(failures) {
            let fix = "answer with a 4xx and {code, message}; the message reaches the agent";
            match failure {
                Some(Failure::Refused { .. }) => {
                    self.fine("errors", format!("{route} refuses an unknown operation"))
                }
                Some(failure) => {
                    self.warn("errors", format!("to an unknown operation, {route} {failure}"), fix)
                }
                None => self.warn("errors", format!("{route} takes an unknown operation"), fix),
            }
        }
    }

    async fn operation(&mut self, entry: &Entry, samples: &[Call], catalog: &Catalog) {
        let (name, access) = (&entry.operation.name, entry.operation.access);
        let topic = if access == Access::Read { "read" } else { "describe" };
        let given = samples.iter().filter(|sample| sample.operation == *name);
        let mut inputs = Vec::from_iter(given.map(|sample| sample.input.clone()));
        if inputs.is_empty() {
            inputs = match (access, entry.operation.input_schema.get("examples")) {
                (Access::Write, Some(Json::Array(examples))) => examples.clone(),
                (Access::Write, _) => Vec::new(),
                // Not a read's examples: one may fill a cart.
                (Access::Read, _) => Vec::from_iter(
                    Some(Json::Object(Box::default())).filter(|it| entry.check(it).is_ok()),
                ),
            };
        }
        if inputs.is_empty() {
            self.warn(topic, format!("{name} was not tried"), SAMPLE);
        }
        for input in inputs {
            let call = Call { operation: name.clone(), input };
            let tried = match (entry.check(&call.input), access) {
                (Err(why), _) => {
                    self.problem(topic, why, "correct the input, or the schema");
                    continue;
                }
                (Ok(()), Access::Read) => self.read(&call).await,
                (Ok(()), Access::Write) => self.describe(&call, catalog).await,
            };
            match tried {
                Ok(()) => {}
                Err(failure @ Failure::Refused { .. }) => {
                    self.warn(topic, format!("{name}: the backend {failure}"), SAMPLE)
                }
                Err(failure) => {
                    let fix = match access {
                        Access::Read => {
                            "answer with {facts, untrusted, ids, full_ids}; ids are strings"
                        }
                        Access::Write => {
                            "answer with {summary, items: [{target, field, before, after}], version, facts}"
                        }
                    };
                    self.problem(topic, format!("{name}: the backend {failure}"), fix);
                }
            }
        }
    }

    async fn read(&mut self, call: &Call) -> Result<(), Failure> {
        let reading = self.client.read(call).await?;
        let (name, ids, full) = (&call.operation, reading.ids.len(), reading.full_ids.len());
        self.fine("read", format!("{name}: {ids} in `ids`, {full} in `full_ids`"));
        Ok(())
    }

    async fn describe(&mut self, call: &Call, catalog: &Catalog) -> Result<(), Failure> {
        const TOPIC: &str = "describe";
        let (first, again) = (self.client.describe(call).await?, self.client.describe(call).await?);
        let (name, earlier) = (&call.operation, self.remarks.len());
        if (&first.items, &first.version) != (&again.items, &again.version)
            || first.other_promise(&again).is_some()
        {
            let fix = "change nothing in /describe, and keep times and counters out of `items`, `version` and the facts on the card";
            self.problem(
                TOPIC,
                format!("{name} differs when asked twice, so it would always be stale"),
                fix,
            );
        }
        if first.items.is_empty() {
            let fix = "give an item for each field that would change";
            self.warn(TOPIC, format!("{name} has no items, so nothing is shown, and guardrails refuse it if they cover it"), fix);
        }
        if first.version == Json::Null {
            let fix = "give what /apply can compare, such as the old values of the touched fields";
            self.warn(TOPIC, format!("{name} has a null version"), fix);
        }
        let mut told = HashSet::new();
        for (fault, fix) in faults(&first, call, catalog).filter(|(_, fix)| told.insert(*fix)) {
            self.problem(TOPIC, format!("{name}: {fault}"), fix);
        }
        if self.remarks.len() == earlier {
            let undo = if first.undo().is_some() { ", and can be undone" } else { "" };
            self.fine(
                TOPIC,
                format!(
                    "{name}: \"{}\" is the same twice{undo}",
                    self.client.quote(&first.summary)
                ),
            );
        }
        Ok(())
    }
}

fn wants_token(failure: &Failure) -> bool {
    matches!(failure, Failure::TurnedAway { status, .. } if matches!(status.as_u16(), 401 | 403))
}

fn faults(
    described: &Described,
    call: &Call,
    catalog: &Catalog,
) -> impl Iterator<Item = (String, &'static str)> {
    let mut faults = Vec::new();
    let input: serde_json::Value = call.input.decode().unwrap_or_default();
    for Item { target, field, before, after, currency, row, value, .. } in &described.items {
        let is_money =
            |it: &Json| *it == Json::Null || it.as_str().is_some() && it.decimal().is_some();
        if currency.is_some() && !(is_money(before) && is_money(after)) {
            let fault =
                format!("the {field} of {target} has a currency, but is not a decimal string");
            faults.push((fault, "write money as \"19.90\""));
        }
        for pointer in row.iter().chain(value).filter(|it| input.pointer(it).is_none()) {
            let fix = "make `row` and `value` JSON pointers into the input, such as /items/0";
            faults.push((format!("{pointer} points at nothing in the input"), fix));
        }
    }
    if call.operation.parse() == Ok(Guarded::Checkout) && !has_readable_cart(&described.facts) {
        let fix =
            "give {total, currency, lines: [{id, quantity}]}, or guardrails refuse every order";
        faults.push(("`facts.cart` has no readable total, currency and lines".into(), fix));
    }
    if described.facts.get("undo").is_some_and(|undo| *undo != Json::Null) {
        let is_usable = described.undo().is_some_and(|undo| {
            let entry = catalog.entry(&undo.operation);
            entry.is_some_and(|it| {
                it.operation.access == Access::Write && it.check(&undo.input).is_ok()
            })
        });
        let fix = "give {operation, input} of a write that takes that input";
        faults.extend((!is_usable).then(|| ("`facts.undo` cannot be staged".into(), fix)));
    }
    faults.into_iter()
}
