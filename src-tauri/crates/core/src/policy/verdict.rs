//! An effect with what settled it, and the sentence that says so.

use rust_decimal::Decimal;

use super::expression::{LACKS, Part, Scene, Thrown};
use super::rule::Rule;
use super::{Cause, Effect, Grant, Ruling};
use crate::text;

pub(super) struct Verdict<'a> {
    pub effect: Effect,
    pub ground: Ground<'a>,
}

pub(super) enum Ground<'a> {
    Default,
    /// It would be allowed if it stayed in the sandbox.
    Unsandboxed,
    Rule(&'a Rule, Part<'a>),
    Grant(&'a Grant),
    Thrown(&'a Rule, Thrown),
    OverAmount {
        rule: &'a Rule,
        amount: Decimal,
        max: Decimal,
    },
}

impl<'a> Verdict<'a> {
    /// The stricter wins. Between equals, the one that tells more.
    pub fn outranks(&self, other: &Self) -> bool {
        self.rank() > other.rank()
    }

    fn rank(&self) -> impl Ord + use<'a> {
        let (telling, rule) = match self.ground {
            Ground::Default => (0, None),
            Ground::Unsandboxed => (1, None),
            // A refusal's own reason helps the agent more than another rule's fault does.
            Ground::Thrown(rule, _) if self.effect == Effect::Deny => (1, Some(rule)),
            Ground::Rule(rule, _) => (2, Some(rule)),
            Ground::Grant(_) => (3, None),
            Ground::Thrown(rule, _) | Ground::OverAmount { rule, .. } => (3, Some(rule)),
        };
        (self.effect, telling, rule.map(|rule| rule.info.priority))
    }

    pub fn into_ruling(self, scene: &Scene<'a>) -> Ruling {
        let Self { effect, ground } = self;
        let (rule, cause) = match &ground {
            Ground::Default => (None, Cause::Default),
            Ground::Unsandboxed => (None, Cause::Unsandboxed),
            Ground::Rule(rule, _) => (Some(&rule.info.id), Cause::Rule),
            Ground::Grant(grant) => (Some(&grant.id), Cause::Grant),
            Ground::Thrown(rule, _) => (Some(&rule.info.id), Cause::Error),
            Ground::OverAmount { rule, .. } => (Some(&rule.info.id), Cause::OverAmount),
        };
        let rule = rule.cloned();
        let Some(held_back) = held_back(effect, cause, scene) else {
            return Ruling { effect, rule, cause, reason: ground.sentence(effect, scene) };
        };
        let own = match ground {
            Ground::Rule(rule, part) if held_back == Cause::NoRuntime => {
                rule.explain(&scene.view(part))
            }
            _ => None,
        };
        let reason = own.unwrap_or_else(|| restraint_sentence(held_back).to_owned());
        Ruling { effect: Effect::RequireApproval, rule, cause: held_back, reason }
    }
}

/// Why the operator is asked whatever the rules say, if so.
fn held_back(effect: Effect, cause: Cause, scene: &Scene) -> Option<Cause> {
    let lenient = effect < Effect::RequireApproval;
    let only_default_asks = effect == Effect::RequireApproval && cause == Cause::Default;
    if scene.is_opaque() && (lenient || only_default_asks) {
        return Some(Cause::Opaque);
    }
    let no_runtime = effect == Effect::Pass && !scene.case.runtime_decides;
    scene.case.restraint.filter(|_| lenient).or(no_runtime.then_some(Cause::NoRuntime))
}

impl<'a> Ground<'a> {
    fn sentence(&self, effect: Effect, scene: &Scene<'a>) -> String {
        let (does, default) = match effect {
            Effect::Allow => ("allows this", "allows it"),
            Effect::Pass => {
                ("leaves this to the agent's runtime", "leaves it to the agent's runtime")
            }
            Effect::RequireApproval => ("asks for approval of this", "asks for approval"),
            Effect::Deny => ("refuses this", "refuses it"),
        };
        match self {
            Self::Default => format!("No rule covers this, so the policy {default}."),
            Self::Unsandboxed => restraint_sentence(Cause::Unsandboxed).to_owned(),
            Self::Rule(rule, part) => rule
                .explain(&scene.view(*part))
                .unwrap_or_else(|| format!("The rule “{}” {does}.", rule.info.id)),
            Self::Grant(_) => "The operator chose to allow this without being asked.".to_owned(),
            Self::Thrown(rule, thrown) => format!(
                "The rule “{}” could not be checked ({}), so the policy {default}.{}",
                rule.info.id,
                text::one_line(thrown),
                match thrown.starts_with(LACKS) && rule.info.actions == ["*"] {
                    true => " It is tried on every kind; narrow its `actions`.",
                    false => "",
                }
            ),
            Self::OverAmount { rule, amount, max } => format!(
                "The amount, {amount}, is above the {max} that the rule “{}” lets anyone approve.",
                rule.info.id
            ),
        }
    }
}

fn restraint_sentence(cause: Cause) -> &'static str {
    match cause {
        Cause::Opaque => "Part of this script could not be understood, so no rule can allow it.",
        Cause::NoRuntime => "No rule allows this, and the agent has no runtime to leave it to.",
        Cause::AlreadyHandled => {
            "It may repeat an action that was lately applied or edited, or whose outcome is not known."
        }
        Cause::Unconfined => "The gate itself would run this command, which no rule can allow.",
        Cause::ChangedTool => "The tool is new or has changed, so no rule can allow it yet.",
        Cause::Unresolved => "A link leads its path to where the gate cannot look.",
        Cause::NeedsAnswer => "This interrupt takes no plain approval.",
        Cause::Unsandboxed => "It leaves the sandbox, which only a rule that says so can allow.",
        Cause::OwnFiles => "It reaches Countersign's own data or settings.",
        Cause::OperatorsOwn => "Edits, refreshes, undos and changes of settings always ask.",
        Cause::Paused => "Applying is paused, so nothing goes ahead by rule.",
        Cause::Rule
        | Cause::Grant
        | Cause::Default
        | Cause::Error
        | Cause::OverAmount
        | Cause::Guardrail
        | Cause::Provenance => "No rule may allow this.",
    }
}
