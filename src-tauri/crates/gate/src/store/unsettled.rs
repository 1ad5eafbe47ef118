//! Changes at a backend that may or may not have taken effect, and what they touch.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use countersign_core::Canonical;
use countersign_preview::kinds::backend_call;

use super::actions::NewAction;
use super::{Tx, sql};
use crate::Result;

/// The target and field of each item.
type Touched = HashSet<(String, String)>;

/// By backend, then by action. An outage can leave hundreds unsettled, and the writer cannot parse
/// them all for each new change. A payload never changes, so no entry can be out of date.
static PARSED: Mutex<BTreeMap<String, HashMap<String, Touched>>> = Mutex::new(BTreeMap::new());

impl Tx {
    /// Whether a change shares a target and field with an unsettled one, by any agent. A retry need
    /// not be worded as the first try was.
    pub async fn touches_unsettled(&mut self, new: &NewAction) -> Result<bool> {
        let Some((backend, _)) = backend_call::names(&new.action.kind) else { return Ok(false) };
        let select = sql::query(
            "SELECT id FROM actions JOIN payloads ON action = seq
             WHERE state IN ('unknown', 'applying') AND substr(kind, 1, length($1)) = $1",
        );
        let select = select.bind(backend_call::kind(backend, ""));
        let ids: Vec<String> = select.fetch_all(self.connection().await?).await?;
        let parsed = || PARSED.lock().unwrap_or_else(PoisonError::into_inner);
        let mut known = parsed().remove(backend).unwrap_or_default();
        if ids.is_empty() {
            return Ok(false);
        }
        let mut unsettled = HashMap::with_capacity(ids.len());
        for id in ids {
            let items = match known.remove(&id) {
                Some(items) => items,
                None => self.touched_by(&id).await?,
            };
            unsettled.insert(id, items);
        }
        let own = touched(&new.canonical)?;
        let overlaps = unsettled.values().any(|items| !own.is_disjoint(items));
        parsed().insert(backend.to_owned(), unsettled);
        Ok(overlaps)
    }

    async fn touched_by(&mut self, id: &str) -> Result<Touched> {
        let select =
            sql::query("SELECT canonical FROM actions JOIN payloads ON action = seq WHERE id = $1");
        let canonical: String = select.bind(id).fetch_one(self.connection().await?).await?;
        touched(&Canonical::from_text(canonical))
    }
}

fn touched(canonical: &Canonical) -> Result<Touched> {
    let proposal = canonical.read()?;
    let items = proposal.described().into_iter().flat_map(|described| &described.items);
    Ok(items.map(|item| (item.target.clone(), item.field.clone())).collect())
}
