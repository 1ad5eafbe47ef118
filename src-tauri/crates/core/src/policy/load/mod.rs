//! From a policy's text to its compiled rules, or to every mistake in it.

mod examples;
mod rules;
mod yaml;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use jiff::tz::{self, TimeZone};

use self::rules::RuleReader;
use self::yaml::{Fields, Node, Reader, Value};
use super::expression::Symbols;
use super::in_force::Book;
use super::mistake::unknown;
use super::rule::Rule;
use super::{Effect, Mistake, Mistakes, PRESETS, Policy};
use crate::{Digest, Json};

pub const MAX_POLICY_BYTES: usize = 1024 * 1024;
const MAX_RULES: usize = 2000;
const KEYS: [&str; 8] =
    ["version", "id", "extends", "timezone", "default_effect", "on_error", "vars", "rules"];

impl Policy {
    /// `system_zone` is for a policy that names no timezone.
    pub fn load(text: &str, system_zone: &TimeZone) -> Result<Self, Mistakes> {
        Self::read(text, Symbols::default(), |_| system_zone.clone())
    }

    /// For one ruling under a text that a gate has loaded before. Compiling patterns is most of a
    /// load, and a ruling needs few of them. Finding the system's timezone is slow too, so unless a
    /// rule reads the clock it is left at UTC, which [`Self::day_start`] would then go by.
    pub fn load_again(
        text: &str,
        system_zone: impl FnOnce() -> TimeZone,
    ) -> Result<Self, Mistakes> {
        Self::read(text, Symbols::deferring_patterns(), |symbols| {
            if symbols.reads_clock() { system_zone() } else { TimeZone::UTC }
        })
    }

    fn read(
        text: &str,
        mut symbols: Symbols,
        default_zone: impl FnOnce(&Symbols) -> TimeZone,
    ) -> Result<Self, Mistakes> {
        let only = |mistake| Mistakes(vec![mistake]);
        if text.len() > MAX_POLICY_BYTES {
            return Err(only(Mistake::new(1, "a policy is at most 1 MiB long")));
        }
        let plain = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let root = yaml::parse(&plain).map_err(only)?;
        if matches!(root.value, Value::Null) {
            return Err(only(Mistake::new(1, "the policy is empty; `extends: default` is enough")));
        }
        let mut reader = Reader::new(&plain);
        let fields = reader.fields(&root, "a policy", &KEYS).unwrap_or_default();
        let id = reader.parsed(&fields, "id", |id| Ok(id.to_owned()));

        let mut head = Head::default();
        let mut presets = Vec::new();
        head.read(&mut reader, &fields, &mut presets);
        let vars = Json::Object(Box::new(head.vars));
        let own = own_rules(&mut reader, &fields, &vars, &mut symbols);
        let (mut rules, examples): (Vec<_>, Vec<_>) = own.into_iter().unzip();
        let examples: Vec<_> =
            rules.iter().map(|rule| rule.info.id.clone()).zip(examples).collect();
        for (text, root) in presets.iter().rev() {
            let mistakes = inherit(text, root, &vars, &mut symbols, &mut rules);
            let line = fields.get("vars").or(fields.get("extends")).map_or(1, yaml::line);
            reader.mistakes.extend(mistakes.iter().map(|message| Mistake::new(line, message)));
        }
        rules.sort_by_cached_key(|Rule { info, .. }| {
            (Reverse(info.priority), Reverse(info.effect), info.id.clone())
        });

        let policy = Self::new(Book {
            text: text.to_owned(),
            digest: Digest::of(text),
            id: id.unwrap_or_else(|| "policy".to_owned()),
            zone: head.zone.unwrap_or_else(|| default_zone(&symbols)),
            default_effect: head.default_effect.unwrap_or(Effect::RequireApproval),
            on_error: head.on_error.unwrap_or(Effect::Deny),
            vars,
            rules,
            symbols: Arc::new(symbols),
        });
        for (id, node) in examples {
            let rule = policy.book.rules.iter().find(|rule| rule.info.id == id);
            if let (Some(rule), Some(node)) = (rule, node) {
                examples::check(&mut reader, node, rule, &policy);
            }
        }
        let mut mistakes = reader.mistakes;
        mistakes.sort_by_key(|mistake| mistake.line);
        mistakes.dedup();
        if mistakes.is_empty() { Ok(policy) } else { Err(Mistakes(mistakes)) }
    }
}

/// What a policy states besides its rules, laid over what it inherits.
#[derive(Default)]
struct Head {
    zone: Option<TimeZone>,
    default_effect: Option<Effect>,
    on_error: Option<Effect>,
    vars: IndexMap<String, Json>,
}

impl Head {
    /// Adds each preset that it reads to `presets`, after those that the preset extends.
    fn read(&mut self, reader: &mut Reader, fields: &Fields, presets: &mut Vec<(&str, Node)>) {
        reader.parsed(fields, "version", |version| match version {
            "1" => Ok(()),
            other => Err(format!("there is no version {other} of the format; it is version 1")),
        });
        let base = reader.parsed(fields, "extends", |name| {
            let preset = PRESETS.iter().find(|preset| preset.name == name);
            let text =
                preset.ok_or_else(|| unknown("preset", name, PRESETS.map(|it| it.name)))?.text;
            Ok((text, yaml::parse(text).map_err(|mistake| mistake.to_string())?))
        });
        if let Some((text, root)) = base {
            let mut reader = Reader::new(text);
            let fields = reader.fields(&root, "a policy", &KEYS).unwrap_or_default();
            self.read(&mut reader, &fields, presets);
            presets.push((text, root));
        }
        self.zone = reader.parsed(fields, "timezone", zone).or(self.zone.take());
        self.default_effect =
            reader.parsed(fields, "default_effect", effect).or(self.default_effect);
        let on_error = reader.parsed(fields, "on_error", |name| {
            let strict = name.parse().ok().filter(|effect| *effect >= Effect::RequireApproval);
            strict.ok_or_else(|| "`on_error` must be `deny` or `require_approval`".to_owned())
        });
        self.on_error = on_error.or(self.on_error);
        if let Some(node) = fields.get("vars") {
            match reader.json(node) {
                Json::Object(vars) => self.vars.extend(*vars),
                Json::Null => {}
                _ => drop(reader.refuse::<()>(node, "`vars` must be a map of names to values")),
            }
        }
    }
}

fn zone(name: &str) -> Result<TimeZone, String> {
    let known = || tz::db().available().map(|name| name.to_string());
    let zone = TimeZone::get(name).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or_else(|| unknown("timezone", name, known()))
}

fn effect(name: &str) -> Result<Effect, String> {
    name.parse().map_err(|_| {
        let name = crate::text::clip(name, 80);
        format!("unknown effect `{name}`; it must be `allow`, `pass`, `require_approval` or `deny`")
    })
}

/// Each with its examples.
fn own_rules<'n>(
    reader: &mut Reader,
    fields: &Fields<'n>,
    vars: &Json,
    symbols: &mut Symbols,
) -> Vec<(Rule, Option<&'n Node>)> {
    let nodes = fields.get("rules").map_or(&[][..], |node| reader.list(node, "rules"));
    if let Some(extra) = nodes.get(MAX_RULES) {
        let message = format!("a policy has at most {MAX_RULES} rules");
        return reader.refuse(extra, message).unwrap_or_default();
    }
    let mut lines = HashMap::new();
    let mut rules = Vec::new();
    for node in nodes {
        let Some((id, fields)) = rules::identify(reader, node) else { continue };
        let id_node = fields.get("id").unwrap_or(node);
        let rule = RuleReader { reader, fields: &fields, node }.read(id.clone(), vars, symbols);
        match lines.insert(id.clone(), yaml::line(id_node)).filter(|_| !id.is_empty()) {
            Some(first) => {
                let message = format!("the id `{id}` is a duplicate of the one on line {first}");
                reader.refuse::<()>(id_node, message);
            }
            None => rules.extend(rule.map(|rule| (rule, fields.get("examples")))),
        }
    }
    rules
}

/// Adds the preset's rules that `rules` do not replace. They can fail only by a replaced var.
fn inherit(
    text: &str,
    root: &Node,
    vars: &Json,
    symbols: &mut Symbols,
    rules: &mut Vec<Rule>,
) -> Vec<String> {
    let replaced: HashSet<_> = rules.iter().map(|rule| rule.info.id.clone()).collect();
    let reader = &mut Reader::new(text);
    let fields = reader.fields(root, "a policy", &KEYS).unwrap_or_default();
    let mut messages = Vec::new();
    for node in fields.get("rules").map_or(&[][..], |node| reader.list(node, "rules")) {
        let Some((id, fields)) = rules::identify(reader, node) else { continue };
        if replaced.contains(&id) {
            continue;
        }
        let rule = RuleReader { reader, fields: &fields, node }.read(id.clone(), vars, symbols);
        rules.extend(rule.map(|mut rule| {
            rule.info.inherited = true;
            rule
        }));
        let blame = |mistake: Mistake| format!("in the inherited rule `{id}`: {}", mistake.message);
        messages.extend(reader.mistakes.drain(..).map(blame));
    }
    messages
}
