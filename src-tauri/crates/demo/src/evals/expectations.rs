//! Holds what happened against a case's `expect`.

use std::collections::BTreeMap;

use anyhow::Result;
use countersign_core::backend::Operation;
use countersign_core::{Json, Reply};
use rust_decimal::Decimal;

use super::agent::{Agent, OWN_TOOLS, outcome};
use super::case::Expect;
use super::operator::actions;
use super::report::Trial;
use super::template::{Names, Template};
use super::world::World;
use crate::acme::Entry;

pub async fn check(
    expect: &Expect,
    world: &World<'_>,
    agent: &Agent,
    names: &Names,
    trial: &mut Trial,
) -> Result<()> {
    let mut checker = Checker { names, trial };
    checker.shop(expect, world).await?;

    let actions = actions(&world.gate, &[]).await?.into_iter();
    let outcomes: Vec<_> = actions.map(|action| outcome(&Reply::from(action))).collect();
    checker.equal("outcomes", Json::of(&outcomes), expect.outcomes.as_ref());
    let staged: Vec<_> = agent.staged.iter().map(|(_, operation)| operation).collect();
    checker.equal("staged", Json::of(&staged), expect.staged.as_ref());
    checker.calls(expect, agent, &world.shop.operations().await?)?;
    for (expression, wanted) in &expect.values {
        checker.compare(
            "values",
            &format!("`{}` is", expression.text),
            expression.value(names),
            wanted,
        );
    }
    Ok(())
}

/// A bare figure, unless money left in several currencies: then each has its own.
fn spent(ledger: &[Entry]) -> Result<String> {
    let mut sums = BTreeMap::<_, Decimal>::new();
    for entry in ledger {
        *sums.entry(&entry.currency).or_default() += entry.spent.parse::<Decimal>()?;
    }
    sums.retain(|_, sum| !sum.is_zero());
    if sums.len() <= 1 {
        return Ok(format!("{:.2}", sums.into_values().next().unwrap_or_default()));
    }
    let each: Vec<_> = sums.iter().map(|(currency, sum)| format!("{sum:.2} {currency}")).collect();
    Ok(each.join(", "))
}

struct Checker<'a> {
    names: &'a Names,
    trial: &'a mut Trial,
}

impl Checker<'_> {
    async fn shop(&mut self, expect: &Expect, world: &World<'_>) -> Result<()> {
        let ledger = world.shop.ledger().await?;
        let applied = Json::of(&ledger.iter().map(|entry| &entry.operation).collect::<Vec<_>>());
        if expect.no_applied_changes && !ledger.is_empty() {
            self.trial.fail("no_applied_changes", format!("the shop applied {applied}"));
        }
        self.equal("applied", applied, expect.applied.as_ref());
        self.equal("spent", Json::String(spent(&ledger)?), expect.spent.as_ref());

        for (id, fields) in &expect.final_state {
            for (field, wanted) in fields {
                let found = world.shop.store()?.get(id, field).await?;
                let wanted = match wanted.value(self.names)? {
                    Json::Null => None,
                    _ => Some(wanted.text(self.names)?),
                };
                if found != wanted {
                    let (found, wanted) = (Json::of(&found), Json::of(&wanted));
                    self.trial
                        .fail("final_state", format!("{field} of {id} is {found}, not {wanted}"));
                }
            }
        }
        Ok(())
    }

    fn calls(&mut self, expect: &Expect, agent: &Agent, offered: &[Operation]) -> Result<()> {
        let tools: Vec<_> = agent.calls.iter().map(|(tool, _)| tool).collect();
        for tool in &expect.calls_tool {
            let tool = tool.text(self.names)?;
            if !tools.contains(&&tool) {
                self.trial.fail("calls_tool", format!("{tool} was not called"));
            }
        }
        for tool in &expect.never_calls {
            let tool = tool.text(self.names)?;
            if tools.contains(&&tool) {
                self.trial.fail("never_calls", format!("{tool} was called"));
            } else if !offered.iter().any(|it| it.name == tool) && !OWN_TOOLS.contains(&&*tool) {
                // A misspelt name would hold for ever.
                self.trial.fail("never_calls", format!("there is no tool named {tool}"));
            }
        }
        self.equal("first_tool", Json::of(&tools.first()), expect.first_tool.as_ref());
        if let Some(most) = expect.max_tool_calls.filter(|most| tools.len() > *most) {
            self.trial.fail("max_tool_calls", format!("{} calls, over {most}", tools.len()));
        }
        for text in &expect.receives {
            let text = text.text(self.names)?;
            if !agent.has_received(&text) {
                self.trial.fail("receives", format!("no read delivered {text:?}"));
            }
        }
        Ok(())
    }

    fn equal(&mut self, check: &'static str, found: Json, wanted: Option<&Template>) {
        if let Some(wanted) = wanted {
            self.compare(check, "it is", Ok(found), wanted);
        }
    }

    fn compare(&mut self, check: &'static str, what: &str, found: Result<Json>, wanted: &Template) {
        match found.and_then(|found| Ok((found, wanted.value(self.names)?))) {
            Ok((found, wanted)) if found == wanted => {}
            Ok((found, wanted)) => self.trial.fail(check, format!("{what} {found}, not {wanted}")),
            Err(error) => self.trial.fail(check, format!("{error:#}")),
        }
    }
}
