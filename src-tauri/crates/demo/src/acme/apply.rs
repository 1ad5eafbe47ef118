//! Applying an approved change. The check of its version, the write, and its entry in the ledger,
//! which is also the record of its idempotency key, are one transaction.

use countersign_backends::Approved;
use countersign_core::backend::{Applied, AppliedState, Item};
use countersign_core::{Digest, Json};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::Connection;

use super::faults::{FaultKind, Route};
use super::numbers::Money;
use super::plan::{Effect, Plan};
use super::{CURRENCY, Error, Result, Store, WRITE};

/// Something that was changed or spent, with the mark that paid for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// The Idempotency-Key, which a gate sets to the action's id.
    pub key: String,
    pub operation: String,
    pub hash: Digest,
    pub mark: String,
    /// Money that left: an order's total, a refund, or a rise in a campaign's budget.
    pub spent: String,
    pub currency: String,
    pub changes: Vec<Item>,
}

impl Store {
    /// Oldest first.
    pub async fn ledger(&self) -> Result<Vec<Entry>> {
        let query = sqlx::query_scalar("SELECT entry FROM ledger ORDER BY rowid");
        let entries: Vec<String> = query.fetch_all(&mut *self.0.db.lock().await).await?;
        entries.iter().map(|entry| Ok(serde_json::from_str(entry)?)).collect()
    }

    pub(super) async fn apply_once(&self, change: Approved) -> Result<Applied> {
        let Approved { call, version, key, hash, mark, .. } = change;
        let mut db = self.0.db.lock().await;
        let mut tx = db.begin_with(WRITE).await?;
        let seen = sqlx::query_as("SELECT entry, answer FROM ledger WHERE key = $1 OR mark = $2");
        let seen: Option<(String, String)> =
            seen.bind(&key).bind(&mark).fetch_optional(&mut *tx).await?;
        if let Some((entry, answer)) = seen {
            if serde_json::from_str::<Entry>(&entry)?.hash != hash {
                return Err(Error::invalid("this Idempotency-Key was used for another change"));
            }
            return Ok(serde_json::from_str(&answer)?);
        }

        let mut plan = match Plan::make(&mut tx, &call.operation, &call.input).await {
            // It could be described when it was approved, so the store has moved since.
            Err(Error::Refused(refusal)) => return Err(Error::stale(refusal.message)),
            plan => plan?,
        };
        if plan.version() != version {
            return Err(Error::stale("what it touches has changed since it was described"));
        }
        let fault =
            self.0.fault.take(Some(Route::Apply), &[FaultKind::FailOnce, FaultKind::Partial]);
        let answer = match fault.map(|fault| fault.kind) {
            None => Applied { state: AppliedState::Applied, results: None, message: None },
            Some(FaultKind::Partial) if has_rows(&plan) => drop_last_row(&mut plan),
            Some(_) => {
                let message = Some("the store is busy, and changed nothing; try again".into());
                return Ok(Applied { state: AppliedState::Failed, results: None, message });
            }
        };
        plan.carry_out(&mut tx).await?;

        let (spent, currency) = plan.spent.unwrap_or((Money(0), CURRENCY.into()));
        let (operation, spent, changes) = (call.operation, spent.to_string(), plan.items);
        let entry = Entry { key, operation, hash, mark, spent, currency, changes };
        let insert = sqlx::query("INSERT INTO ledger VALUES ($1, $2, $3, $4)");
        let insert = insert.bind(&entry.key).bind(&entry.mark).bind(serde_json::to_string(&entry)?);
        insert.bind(serde_json::to_string(&answer)?).execute(&mut *tx).await?;
        tx.commit().await?;
        self.0.changed.send_replace(());
        Ok(answer)
    }
}

fn has_rows(plan: &Plan) -> bool {
    matches!(plan.effect, Effect::Fields) && plan.items.len() > 1
}

fn drop_last_row(plan: &mut Plan) -> Applied {
    let kept = plan.items.len() - 1;
    let results = plan.items.iter().enumerate().map(|(index, Item { target, field, .. })| {
        let mut result = json!({ "target": target, "field": field, "ok": index < kept });
        if index == kept {
            result["message"] = "this record is locked".into();
        }
        result
    });
    let results = Some(Json::of(&results.collect::<Vec<_>>()));
    plan.items.truncate(kept);
    Applied { state: AppliedState::Partial, results, message: None }
}
