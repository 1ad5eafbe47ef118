//! Reads and compiles one rule.

use std::slice;
use std::time::Duration;

use rust_decimal::Decimal;

use super::yaml::{self, Fields, Node, Reader, Value};
use crate::policy::expression::{Expression, Slip, Symbols, Vocabulary};
use crate::policy::kinds::{self, Glob};
use crate::policy::rule::{Limit, Piece, Rule, RuleInfo};
use crate::policy::{Effect, Mistake, span};
use crate::team::{Quorum, Requirement};
use crate::{Json, text};

const KEYS: [&str; 8] =
    ["id", "effect", "priority", "actions", "when", "reason", "approval", "examples"];
const MAX_ID_CHARS: usize = 100;
const MAX_QUORUM: usize = 100;
const MAX_TTL: Duration = Duration::from_hours(24);

/// The id is empty if it is missing or wrong.
pub fn identify<'n>(reader: &mut Reader, node: &'n Node) -> Option<(String, Fields<'n>)> {
    let fields = reader.fields(node, "a rule", &KEYS)?;
    for key in ["id", "effect"].into_iter().filter(|key| fields.get(key).is_none()) {
        reader.refuse::<()>(node, format!("this rule has no `{key}`"));
    }
    let id = reader.parsed(&fields, "id", |id| {
        let fits = id.chars().count() <= MAX_ID_CHARS && text::one_line(id) == id;
        let rule = || format!("an id is one line of at most {MAX_ID_CHARS} characters");
        fits.then(|| id.to_owned()).ok_or_else(rule)
    });
    Some((id.unwrap_or_default(), fields))
}

pub struct RuleReader<'r, 't, 'n> {
    pub reader: &'r mut Reader<'t>,
    pub fields: &'r Fields<'n>,
    pub node: &'n Node,
}

impl RuleReader<'_, '_, '_> {
    /// Reads every key, also after a mistake.
    pub fn read(mut self, id: String, vars: &Json, symbols: &mut Symbols) -> Option<Rule> {
        let mistakes_before = self.reader.mistakes.len();
        let effect = self.reader.parsed(self.fields, "effect", super::effect);
        let priority = self.reader.parsed(self.fields, "priority", |priority| {
            priority.parse().map_err(|_| "`priority` must be a whole number".to_owned())
        });
        let actions = self.actions();
        let vocabulary = &mut Vocabulary { symbols, vars, kinds: kinds::closed_set(&actions) };
        let when = self.when(vocabulary);
        let reason_text = self.reader.parsed(self.fields, "reason", |text| Ok(text.to_owned()));
        let reason = match (self.fields.get("reason"), &reason_text) {
            (Some(node), Some(text)) => self.template(node, text, vocabulary),
            _ => Vec::new(),
        };
        let (ttl, limit, required) = self.approval(effect, vocabulary);
        let (effect, when) = (effect?, when?);
        let globs = actions.iter().map(|glob| Glob::new(glob)).collect();
        let info = RuleInfo {
            id,
            effect,
            priority: priority.unwrap_or(0),
            actions,
            when: self.fields.get("when").map(|_| when.text.clone()),
            reason: reason_text.map(|text| text.trim().to_owned()),
            line: yaml::line(self.node),
            inherited: false,
        };
        let sound = self.reader.mistakes.len() == mistakes_before;
        sound.then_some(Rule { info, globs, when, reason, ttl, limit, required })
    }

    fn actions(&mut self) -> Vec<String> {
        let Some(node) = self.fields.get("actions") else { return vec!["*".to_owned()] };
        let nodes = match &node.value {
            Value::List(nodes) => nodes,
            _ => slice::from_ref(node),
        };
        if nodes.is_empty() {
            self.reader.refuse::<()>(node, "`actions` is empty; leave it out for every kind");
        }
        let glob = |node| {
            let glob = self.reader.scalar(node, "actions")?;
            self.reader.accept(node, kinds::check(&glob));
            Some(glob)
        };
        nodes.iter().filter_map(glob).collect()
    }

    fn when(&mut self, vocabulary: &mut Vocabulary) -> Option<Expression> {
        let Some(node) = self.fields.get("when") else { return vocabulary.compile("true").ok() };
        let text = self.reader.scalar(node, "when")?;
        self.placed(node, &text, 0, vocabulary.compile_test(&text))
    }

    /// Reports the slips of an expression that starts at `start` in the scalar `text`.
    fn placed(
        &mut self,
        node: &Node,
        text: &str,
        start: usize,
        compiled: Result<Expression, Vec<Slip>>,
    ) -> Option<Expression> {
        for slip in compiled.as_ref().err().into_iter().flatten() {
            let line = self.reader.line_within(node, text, start + slip.offset);
            self.reader.mistakes.push(Mistake::new(line, &slip.message));
        }
        compiled.ok()
    }

    fn template(&mut self, node: &Node, text: &str, vocabulary: &mut Vocabulary) -> Vec<Piece> {
        let literal = |text: &str| Piece::Text(text::one_line(&text.replace('\n', " ")));
        let text = text.trim();
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some((before, opened)) = rest.split_once("{{") {
            let Some((inside, after)) = opened.split_once("}}") else {
                let message = "the reason opens `{{` and does not close it";
                return self.reader.refuse(node, message).unwrap_or_default();
            };
            pieces.push(literal(before));
            let value =
                self.placed(node, text, text.len() - opened.len(), vocabulary.compile(inside));
            pieces.extend(value.map(|value| Piece::Value(Box::new(value))));
            rest = after;
        }
        pieces.push(literal(rest));
        pieces
    }

    fn approval(
        &mut self,
        effect: Option<Effect>,
        vocabulary: &mut Vocabulary,
    ) -> (Option<Duration>, Option<Limit>, Option<Requirement>) {
        let Some(node) = self.fields.get("approval") else { return (None, None, None) };
        if effect.is_some_and(|effect| effect != Effect::RequireApproval) {
            let message = "`approval` is only for a rule whose effect is `require_approval`";
            self.reader.refuse::<()>(node, message);
        }
        let keys = ["max_amount", "amount", "ttl", "quorum", "operators", "passphrase"];
        let fields = self.reader.fields(node, "`approval`", &keys).unwrap_or_default();
        let required = self.requirement(&fields);
        let ttl = self.reader.parsed(&fields, "ttl", |ttl| match span::parse(ttl)? {
            ttl if ttl > MAX_TTL => Err("`ttl` is at most 24h".into()),
            ttl if ttl.as_secs() == 0 => Err("`ttl` is at least 1s".into()),
            ttl => Ok(ttl),
        });
        let max = self.reader.parsed(&fields, "max_amount", |max| {
            let max = Decimal::from_str_exact(max).ok().filter(Decimal::is_sign_positive);
            max.ok_or_else(|| "`max_amount` must be an amount such as 400 or 19.90".into())
        });
        let amount = match (fields.get("amount"), fields.get("max_amount")) {
            (None, None) => None,
            (None, Some(_)) => vocabulary.compile("cart.total").ok(),
            (Some(node), None) => self.reader.refuse(node, "`amount` needs a `max_amount`"),
            (Some(node), Some(_)) => self.amount(node, vocabulary),
        };
        (ttl, max.zip(amount).map(|(max, amount)| Limit { max, amount }), required)
    }

    /// `None` if any one operator's plain approval will do.
    fn requirement(&mut self, fields: &Fields) -> Option<Requirement> {
        let operators =
            fields.get("operators").map(|node| self.operators(node)).unwrap_or_default();
        let named = operators.len();
        let count = self.reader.parsed(fields, "quorum", |quorum| match quorum.parse::<usize>() {
            Ok(count) if named > 0 && count > named => {
                Err(format!("`quorum` is {count}, but `operators` names only {named}"))
            }
            Ok(count @ 1..=MAX_QUORUM) => Ok(count),
            _ => Err(format!("`quorum` must be a whole number from 1 to {MAX_QUORUM}")),
        });
        let passphrase = self.reader.parsed(fields, "passphrase", |flag| {
            flag.parse::<bool>().map_err(|_| "`passphrase` must be true or false".to_owned())
        });
        let (count, passphrase) = (count.unwrap_or(named.max(1)), passphrase == Some(true));
        (count > 1 || named > 0 || passphrase)
            .then(|| Requirement { quorums: vec![Quorum { count, operators }], passphrase })
    }

    fn operators(&mut self, node: &Node) -> Vec<String> {
        let nodes = match &node.value {
            Value::List(nodes) => nodes,
            _ => slice::from_ref(node),
        };
        if !(1..=MAX_QUORUM).contains(&nodes.len()) {
            let message =
                format!("`operators` takes 1 to {MAX_QUORUM} names; leave it out for any");
            return self.reader.refuse(node, message).unwrap_or_default();
        }
        let mut names = Vec::new();
        for node in nodes {
            let Some(name) = self.reader.scalar(node, "operators") else { continue };
            if text::one_line(&name) != name {
                self.reader.refuse::<()>(node, "an operator's name is one line of visible text");
            } else if names.contains(&name) {
                self.reader.refuse::<()>(node, format!("`operators` names {name} twice"));
            }
            names.push(name);
        }
        names
    }

    fn amount(&mut self, node: &Node, vocabulary: &mut Vocabulary) -> Option<Expression> {
        let text = self.reader.scalar(node, "amount")?;
        match self.placed(node, &text, 0, vocabulary.compile(&text))? {
            amount if amount.may_be_amount() => Some(amount),
            _ => self.reader.refuse(node, "`amount` must give a number"),
        }
    }
}
