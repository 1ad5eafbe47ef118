//! What a card says of an action that needs several operators, named ones or the passphrase.

use countersign_core::Action;
use countersign_core::team::{Approval, Bar, Quorum};
use countersign_core::text::one_line;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct TeamTally {
    given: Vec<Approval>,
    missing: Vec<Quorum>,
    passphrase: bool,
    obstacle: Option<String>,
    /// Why the operator at this window cannot approve.
    pub bar: Option<Bar>,
}

impl TeamTally {
    /// `operator` is this window's name at the action's gate.
    pub fn of(action: &Action, operator: &str) -> Option<Self> {
        let approvals = action.approvals.as_ref()?;
        let (mut given, mut missing) = (approvals.given.clone(), approvals.missing());
        let named = missing.iter_mut().flat_map(|quorum| &mut quorum.operators);
        for name in given.iter_mut().map(|approval| &mut approval.operator).chain(named) {
            *name = one_line(name);
        }
        Some(Self {
            given,
            missing,
            passphrase: approvals.required.passphrase,
            obstacle: approvals.obstacle.as_deref().map(one_line),
            bar: approvals.may_approve(operator).err(),
        })
    }
}
