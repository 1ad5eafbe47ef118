//! The one function that says what may happen to an action next.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::action::Performer;
use crate::time::Time;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    TS,
    strum::Display,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
    ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(export)]
pub enum State {
    Staged,
    Applying,
    Approved,
    Released,
    Applied,
    Failed,
    Partial,
    Unknown,
    Refused,
    Discarded,
    Expired,
    Stale,
    Superseded,
    AnsweredElsewhere,
}

impl State {
    /// Whether an agent that waits for a decision has to wait longer.
    pub fn is_pending(self) -> bool {
        matches!(self, Self::Staged | Self::Applying)
    }

    /// Whether it was approved, and nothing stopped it before it was performed.
    pub fn went_ahead(self) -> bool {
        use State::*;

        matches!(self, Applying | Approved | Released | Applied | Failed | Partial | Unknown)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    /// A verified mark approves it.
    Approve,
    /// The same, for an action that the gate performs together with the rest of its batch.
    #[strum(serialize = "approve")]
    ApproveAhead,
    /// A verified mark approves it, and its quorum is not complete yet.
    Endorse,
    /// What it requires, or whose approvals count, has changed.
    Recount,
    /// The whole batch is decided, and the gate starts on it.
    Begin,
    /// A verified mark discards it.
    Discard,
    Withdraw,
    Expire,
    /// The target is no longer as the preview showed it.
    TargetMoved,
    /// The check before applying no longer lets it through.
    Refuse,
    /// An edit or a refresh takes its place.
    Supersede,
    AnswerElsewhere,
    /// The runtime reports that it ran the call as first made, on an answer in its own terminal.
    RunElsewhere,
    Redeem,
    /// The executor is done, or was found dead.
    Finish(Ending),
    /// The agent's runtime says how it went.
    Report(Verdict),
    /// Evidence or the operator resolves an unknown outcome.
    Settle(Verdict),
    /// It comes from a backup, and may have gone ahead since that was made.
    Restore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Applied,
    /// Nothing changed.
    Failed,
    Partial,
    Stale,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Verdict {
    Applied,
    Failed,
}

#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub state: State,
    pub performer: Performer,
    pub expires_at: Time,
}

impl Standing {
    /// Whether its time ran out while it could still have gone ahead.
    pub fn is_overdue(&self, now: Time) -> bool {
        matches!(self.state, State::Staged | State::Approved) && now >= self.expires_at
    }
}

/// The state after `event`, or `None` if it cannot happen now.
pub fn next(standing: Standing, event: Event, now: Time) -> Option<State> {
    use State::*;

    if standing.is_overdue(now) && !matches!(event, Event::RunElsewhere | Event::Restore) {
        return (event == Event::Expire).then_some(Expired);
    }
    let by_gate = standing.performer == Performer::Gate;
    Some(match (standing.state, event) {
        (Staged, Event::Approve) => match standing.performer {
            Performer::Gate => Applying,
            Performer::Agent => Approved,
        },
        (Staged, Event::Endorse | Event::Recount) => Staged,
        (Staged, Event::ApproveAhead) if by_gate => Approved,
        (Approved, Event::Begin) if by_gate => Applying,
        (Approved, Event::AnswerElsewhere) if by_gate => AnsweredElsewhere,
        (Staged | Approved | Stale, Event::Discard | Event::Withdraw) => Discarded,
        (Staged | Approved, Event::TargetMoved) => Stale,
        (Staged | Approved, Event::Refuse) => Refused,
        (Staged | Stale, Event::Supersede) => Superseded,
        (
            Staged | Approved | Released | Discarded | Expired | Refused | Stale,
            Event::RunElsewhere,
        ) if standing.performer == Performer::Agent => AnsweredElsewhere,
        (Staged, Event::AnswerElsewhere) => AnsweredElsewhere,
        (Approved, Event::Redeem) if !by_gate => Released,
        (Applying, Event::Finish(ending)) => match ending {
            Ending::Applied => Applied,
            Ending::Failed => Failed,
            Ending::Partial => Partial,
            Ending::Stale => Stale,
            Ending::Unknown => Unknown,
        },
        (Released, Event::Report(verdict)) | (Unknown, Event::Settle(verdict)) => match verdict {
            Verdict::Applied => Applied,
            Verdict::Failed => Failed,
        },
        (Staged | Approved | Applying | Stale, Event::Restore) => Unknown,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use strum::IntoEnumIterator;

    use super::*;

    const EVENTS: [Event; 23] = [
        Event::Endorse,
        Event::Recount,
        Event::ApproveAhead,
        Event::Begin,
        Event::Approve,
        Event::Discard,
        Event::Withdraw,
        Event::Expire,
        Event::TargetMoved,
        Event::Refuse,
        Event::Supersede,
        Event::AnswerElsewhere,
        Event::RunElsewhere,
        Event::Redeem,
        Event::Finish(Ending::Applied),
        Event::Finish(Ending::Failed),
        Event::Finish(Ending::Partial),
        Event::Finish(Ending::Stale),
        Event::Finish(Ending::Unknown),
        Event::Report(Verdict::Applied),
        Event::Report(Verdict::Failed),
        Event::Settle(Verdict::Applied),
        Event::Settle(Verdict::Failed),
    ];

    fn staged(performer: Performer) -> Standing {
        Standing { state: State::Staged, performer, expires_at: Time::from_millis(100) }
    }

    /// Every event that can happen in `state` before the deadline, and where it leads.
    fn ways_out(state: State, performer: Performer) -> Vec<(Event, State)> {
        use Event::*;
        use State::*;

        let dropped = [(Discard, Discarded), (Withdraw, Discarded), (Restore, Unknown)];
        let stopped = [(TargetMoved, Stale), (Refuse, Refused)];
        let waiting = [
            (Endorse, Staged),
            (Recount, Staged),
            (Supersede, Superseded),
            (AnswerElsewhere, AnsweredElsewhere),
        ];
        let mut ways = match state {
            Staged => [&dropped[..], &stopped, &waiting].concat(),
            Approved => [&dropped[..], &stopped].concat(),
            Stale => [&dropped[..], &[(Supersede, Superseded)]].concat(),
            Applying => vec![
                (Finish(Ending::Applied), Applied),
                (Finish(Ending::Failed), Failed),
                (Finish(Ending::Partial), Partial),
                (Finish(Ending::Stale), Stale),
                (Finish(Ending::Unknown), Unknown),
                (Restore, Unknown),
            ],
            Released => {
                vec![(Report(Verdict::Applied), Applied), (Report(Verdict::Failed), Failed)]
            }
            Unknown => vec![(Settle(Verdict::Applied), Applied), (Settle(Verdict::Failed), Failed)],
            _ => Vec::new(),
        };
        let ran = (RunElsewhere, AnsweredElsewhere);
        ways.extend(match (state, performer) {
            (Staged, Performer::Gate) => vec![(Approve, Applying), (ApproveAhead, Approved)],
            (Staged, Performer::Agent) => vec![(Approve, Approved), ran],
            (Approved, Performer::Gate) => {
                vec![(Begin, Applying), (AnswerElsewhere, AnsweredElsewhere)]
            }
            (Approved, Performer::Agent) => vec![(Redeem, Released), ran],
            (Released | Discarded | Expired | Refused | Stale, Performer::Agent) => vec![ran],
            _ => Vec::new(),
        });
        ways
    }

    fn assert_only(ways: &[(Event, State)], standing: Standing, millis: i64) {
        for event in EVENTS.into_iter().chain([Event::Restore]) {
            let expected = ways.iter().find(|way| way.0 == event).map(|way| way.1);
            let found = next(standing, event, Time::from_millis(millis));
            assert_eq!(found, expected, "{event:?} at {millis} in {standing:?}");
        }
    }

    #[test]
    fn each_state_has_its_ways_out_and_no_others() {
        for performer in [Performer::Gate, Performer::Agent] {
            for state in State::iter() {
                let standing = Standing { state, ..staged(performer) };
                let mut ways = ways_out(state, performer);
                assert_only(&ways, standing, 99);
                // From the deadline on, what could still go ahead can only be found to have done so.
                if matches!(state, State::Staged | State::Approved) {
                    ways.retain(|way| matches!(way.0, Event::RunElsewhere | Event::Restore));
                    ways.push((Event::Expire, State::Expired));
                }
                assert_only(&ways, standing, 100);
                assert_only(&ways, standing, 101);
            }
        }
    }

    #[test]
    fn states_are_sorted_into_pending_and_gone_ahead() {
        use State::*;

        let those = |is: fn(State) -> bool| State::iter().filter(|it| is(*it)).collect::<Vec<_>>();
        assert_eq!(those(State::is_pending), [Staged, Applying]);
        let ahead = [Applying, Approved, Released, Applied, Failed, Partial, Unknown];
        assert_eq!(those(State::went_ahead), ahead);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(3),
            cases: 5000,
            ..Default::default()
        })]

        /// The clock jumps both ways, as a real one can.
        #[test]
        fn no_order_of_events_goes_ahead_unapproved_or_twice(
            performer in prop::sample::select(&[Performer::Gate, Performer::Agent]),
            steps in prop::collection::vec((prop::sample::select(&EVENTS), 0..120i64), 0..60),
        ) {
            let mut standing = staged(performer);
            let (mut approvals, mut effects) = (0, 0);
            for (event, millis) in steps {
                let Some(state) = next(standing, event, Time::from_millis(millis)) else { continue };
                standing.state = state;
                approvals += u32::from(matches!(event, Event::Approve | Event::ApproveAhead));
                if matches!(state, State::Applying | State::Released) {
                    effects += 1;
                    prop_assert!(millis < 100);
                    prop_assert_eq!(state == State::Applying, performer == Performer::Gate);
                }
                prop_assert!(effects <= approvals && approvals <= 1);
                if matches!(state, State::Applied | State::Partial | State::Unknown) {
                    prop_assert_eq!(effects, 1);
                }
            }
        }
    }
}
