//! What really became of an action, and what another effect would have changed about that.

use super::Shift;
use crate::policy::Effect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Fate {
    /// By policy, unasked.
    Allowed,
    /// By policy.
    Refused,
    /// By the operator.
    Approved,
    /// The operator discarded, edited or undid it.
    Rejected,
    /// It waits, expired or was withdrawn.
    Undecided,
    /// It went ahead unasked, and the operator undid it.
    Undone,
}

impl Fate {
    /// `None` if `effect` repeats what happened.
    pub(super) fn shifted_by(self, effect: Effect) -> Option<Shift> {
        use Effect::*;
        use Fate::*;

        match (effect, self) {
            (Allow | Pass, Rejected | Undone) => Some(Shift::AllowsDiscarded),
            (Allow | Pass, Refused) => Some(Shift::AllowsRefused),
            (Allow | Pass, Undecided) => Some(Shift::AllowsUndecided),
            (Allow | Pass, Approved) => Some(Shift::SparesApproval),
            (Allow | Pass, Allowed) => None,
            (RequireApproval, Allowed | Undone) => Some(Shift::NowAsks),
            (RequireApproval, Refused) => Some(Shift::AsksRefused),
            (RequireApproval, Approved | Rejected | Undecided) => None,
            (Deny, Refused) => None,
            (Deny, _) => Some(Shift::NowRefuses),
        }
    }
}
