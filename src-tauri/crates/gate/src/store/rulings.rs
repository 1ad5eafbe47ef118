//! What policy said of each action, and the counts that its caps read.

use countersign_core::audit::Record;
use countersign_core::policy::{Cart, Case, Considered, Decision, Needs, Usage};
use countersign_core::team::Approvals;
use countersign_core::{Action, Digest, State, Time};
use rust_decimal::Decimal;
use strum::IntoEnumIterator;
use wildmatch::WildMatch;

use super::Tx;
use super::sql::{self, Db, Readers};
use crate::{Code, Result};

/// A decision as it is stored.
#[derive(Clone)]
pub struct Judgement {
    pub decision: Decision,
    pub policy: Digest,
    pub cart: Option<Cart>,
    /// The tally that a new action starts with.
    pub approvals: Option<Approvals>,
}

impl Judgement {
    /// The rules considered, which may quote the agent, and an audit record with their digest.
    pub(super) fn shown_in(&self, record: Record) -> (String, Record) {
        let rules = serde_json::to_string(&self.decision.considered).expect("rules serialise");
        let rule = self.decision.ruling.rule.clone();
        let (policy, considered) = (Some(self.policy), Some(Digest::of(&rules)));
        (rules, Record { rule, policy, considered, ..record })
    }
}

impl Tx {
    /// Stores a later ruling, for the audit entry that comes next.
    pub(super) async fn overrule(
        &mut self,
        action: &mut Action,
        judgement: &Judgement,
        record: Record,
    ) -> Result<Record> {
        let ruling = action.ruling.insert(judgement.decision.ruling.clone());
        let (considered, record) = judgement.shown_in(record);
        let update = sql::query(
            "INSERT INTO considered SELECT $1, seq, $2 FROM actions WHERE id = $3;
             UPDATE actions SET effect = $4, rule = $5, cause = $6, because = $7 WHERE id = $3",
        )
        .bind(self.head.seq.cast_signed() + 1)
        .bind(considered)
        .bind(&action.id)
        .bind(ruling.effect.to_string())
        .bind(&ruling.rule)
        .bind(ruling.cause.to_string())
        .bind(&ruling.reason);
        self.write(update).await?;
        Ok(record)
    }
}

pub async fn considered(readers: &Readers, id: &str) -> Result<Vec<Considered>> {
    let select = sql::query(
        "SELECT rules FROM actions JOIN considered ON action = actions.seq WHERE id = $1
         ORDER BY considered.seq DESC LIMIT 1",
    );
    let rules: Option<String> = select.bind(id).fetch_optional(readers).await?;
    rules.map_or(Ok(Vec::new()), |rules| serde_json::from_str(&rules).map_err(unreadable))
}

/// What went ahead, apart from the action `id`.
pub async fn usage(
    database: impl Into<Db<'_>>,
    id: &str,
    case: &Case,
    needs: &Needs,
    day_start: Time,
) -> Result<Usage> {
    let (mut database, mut usage): (Db, _) = (database.into(), Usage::default());
    for window in &needs.recent {
        let select = sql::query(format!(
            "SELECT kind, count(*) FROM actions INDEXED BY actions_by_mark
             WHERE agent = $1 AND marked_at > $2 AND id <> $3 AND state IN ({}) GROUP BY kind",
            states(State::went_ahead)
        ));
        let select = select.bind(&case.agent).bind(case.now.minus(window.span).millis()).bind(id);
        let counts: Vec<(String, u64)> = select.fetch_all(&mut database).await?;
        let glob = WildMatch::new(&window.kinds);
        let count = counts.iter().filter(|(kind, _)| glob.matches(kind)).map(|(_, count)| count);
        usage.recent.push((window.clone(), count.sum()));
    }
    if let Some(cart) = case.subject.cart().filter(|_| needs.spend) {
        let select = sql::query(format!(
            "SELECT amount FROM actions
             WHERE amount IS NOT NULL AND currency = $1 AND marked_at >= $2 AND id <> $3
                AND state IN ({})",
            states(|state| state.went_ahead() && state != State::Failed)
        ));
        let select = select.bind(cart.currency).bind(day_start.millis()).bind(id);
        let amounts: Vec<String> = select.fetch_all(database).await?;
        for amount in amounts {
            let amount = Decimal::from_str_exact(&amount).map_err(unreadable)?;
            usage.spent_today = usage.spent_today.saturating_add(amount);
        }
    }
    Ok(usage)
}

/// Those that `holds` for, as a list in SQL.
fn states(holds: fn(State) -> bool) -> String {
    let chosen = State::iter().filter(|state| holds(*state));
    Vec::from_iter(chosen.map(|state| format!("'{state}'"))).join(", ")
}

fn unreadable(cause: impl std::fmt::Display) -> crate::Error {
    Code::Tampered.because(format!("a stored ruling cannot be read: {cause}"))
}

#[cfg(test)]
mod tests {
    use countersign_core::Json;
    use countersign_core::policy::{Policy, Trial};
    use jiff::tz::TimeZone;
    use serde_json::json;

    use super::*;
    use crate::store::{Database, Location};

    #[tokio::test]
    async fn todays_spend_is_exact_and_keeps_to_the_policys_day_and_the_currency() {
        let text =
            "timezone: Europe/Berlin\nrules: [{id: cap, effect: deny, when: spend.today > 9}]";
        let policy = Policy::load(text, &TimeZone::UTC).unwrap();
        let order = |now: &str, total: &str, currency: &str| {
            let facts = json!({"cart": {"total": total, "currency": currency}});
            let request = json!({"kind": "shop.checkout", "facts": facts, "now": now});
            let trial: Trial = Json::of(&request).decode().unwrap();
            let subject = trial.subject("/").unwrap();
            trial.case(subject, &policy, Time::from_millis(0)).unwrap().0
        };
        let folder = tempfile::tempdir().unwrap();
        let mut database =
            Database::open(&Location::File(folder.path().join("gate.db"))).await.unwrap();
        // Midnight in Berlin is at 22:00 UTC.
        for (id, state, at, total, currency) in [
            ("yesterday", "applied", "2026-07-01T21:59:59.999Z", "100", "EUR"),
            ("midnight", "applied", "2026-07-01T22:00:00Z", "0.10", "EUR"),
            ("unsure", "unknown", "2026-07-02T00:30:00Z", "0.20", "EUR"),
            ("dollars", "approved", "2026-07-02T01:00:00Z", "7", "USD"),
            ("failed", "failed", "2026-07-02T01:00:00Z", "1000", "EUR"),
            ("itself", "approved", "2026-07-02T01:00:00Z", "50", "EUR"),
        ] {
            let insert = sql::query(
                "INSERT INTO actions (id, agent, state, marked_at, amount, currency, changed_seq,
                    kind, hash, performer, verb, subject, flags, created_at, updated_at,
                    expires_at, fingerprint)
                 VALUES ($1, $1, $2, $3, $4, $5, 0, 'shop.checkout', '', 'gate', '', '', '', 0, 0, 0, '')",
            );
            let marked_at = order(at, total, currency).now.millis();
            let insert = insert.bind(id).bind(state).bind(marked_at).bind(total).bind(currency);
            insert.execute(database.connection()).await.unwrap();
        }
        for (now, currency, spent) in [
            ("2026-07-02T21:59:59Z", "eur", "0.30"),
            ("2026-07-02T21:59:59Z", "USD", "7"),
            ("2026-07-02T22:00:00Z", "EUR", "0"),
        ] {
            let case = order(now, "1", currency);
            let (needs, start) = (policy.needs("shop.checkout"), policy.day_start(case.now));
            let usage = usage(database.connection(), "itself", &case, &needs, start).await.unwrap();
            assert_eq!(usage.spent_today.to_string(), spent, "{now} {currency}");
        }
    }
}
