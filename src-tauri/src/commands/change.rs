//! What a change card shows that its canonical bytes cannot: how things stand now.

use countersign_core::api::{Detail, Problem};
use countersign_core::backend::Item;
use countersign_core::{Canonical, State};
use countersign_gate::Allowance;
use countersign_preview::change::figures::{Nearness, share};
use countersign_preview::change::standing::{self, Notes, RowNote};
use serde::Serialize;
use ts_rs::TS;

use crate::desktop::Desktop;
use crate::gates::Origin;
use crate::problem::{Result, problem};

/// The card's warning counts them all.
const MAX_OVERLAPS_READ: usize = 20;

#[derive(Default, Serialize, TS)]
#[ts(export)]
pub struct ChangeStanding {
    #[ts(as = "std::collections::BTreeMap<usize, RowNote>")]
    notes: Notes,
    /// Why the backend cannot say what has moved.
    undescribed: Option<String>,
    cap: Option<Cap>,
}

#[derive(Serialize, TS)]
#[ts(export, rename = "ChangeCap")]
struct Cap {
    cap: String,
    spent: String,
    order: String,
    /// After the order. If that is over the cap, by how much.
    left: String,
    spent_percent: u8,
    with_order_percent: u8,
    nearness: Nearness,
}

impl From<Allowance> for Cap {
    fn from(Allowance { cap, mut spent, order }: Allowance) -> Self {
        spent.rescale(spent.scale().max(order.scale()));
        let with_order = spent.saturating_add(order);
        Self {
            cap: cap.to_string(),
            spent: spent.to_string(),
            order: order.to_string(),
            left: cap.saturating_sub(with_order).abs().to_string(),
            spent_percent: share(spent, cap),
            with_order_percent: share(with_order, cap),
            nearness: Nearness::of(with_order, cap),
        }
    }
}

#[tauri::command]
pub async fn change_standing(
    desktop: tauri::State<'_, Desktop>,
    id: String,
) -> Result<ChangeStanding> {
    let gate = &desktop.session()?.gates.of(&id)?;
    let Detail { action, canonical, overlaps, target_moved, .. } = gate.detail(&id).await?;
    let items = items(&canonical)?;
    let mut now = ChangeStanding::default();
    // A portal's change that has moved has a new card instead.
    let describer = gate.local().filter(|gate| gate.settings().connector(&action.agent).is_none());
    if action.state == State::Partial {
        now.notes = standing::results(&items, &action.result.unwrap_or_default());
    } else if let Some(gate) = describer
        && (action.state == State::Stale || target_moved)
    {
        match gate.describe_now(&id).await {
            Ok(today) => now.notes = standing::moved(&items, &today.items),
            Err(error) => {
                now.undescribed =
                    Some(countersign_core::text::one_line(&Problem::from(error).message));
            }
        }
    } else if action.state == State::Staged {
        let mut others = Vec::new();
        for other in overlaps.iter().take(MAX_OVERLAPS_READ) {
            others.extend(items_of(gate, &other.id).await?);
        }
        now.notes = standing::overlapping(&items, &others);
    }
    if let Some(gate) = gate.local()
        && matches!(action.state, State::Staged | State::Refused)
    {
        now.cap = gate.allowance(&id).await?.map(Cap::from);
    }
    Ok(now)
}

async fn items_of(gate: &Origin, id: &str) -> Result<Vec<Item>> {
    items(&gate.detail(id).await?.canonical)
}

fn items(canonical: &Canonical) -> Result<Vec<Item>> {
    let proposal = canonical.read().map_err(|error| problem("no_preview", error))?;
    Ok(proposal.described().map(|described| described.items.clone()).unwrap_or_default())
}
