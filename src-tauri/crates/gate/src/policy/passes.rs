//! When each agent was told `pass`. A pass is not stored, yet `recent()` must count it.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use countersign_core::Time;
use countersign_core::policy::{Case, Policy, Usage};
use wildmatch::WildMatch;

/// For one agent and one glob. Past it the oldest are forgotten.
const MAX_PASSES: usize = 100_000;

/// By agent and then by the glob of a `recent()`, oldest first. Kinds are no key, since an agent
/// can make up any number of them.
type Times = HashMap<String, HashMap<String, VecDeque<Time>>>;

#[derive(Default)]
pub struct Passes(Mutex<Times>);

impl Passes {
    pub fn note(&self, policy: &Policy, case: &Case) {
        let mut longest = HashMap::new();
        for window in policy.windows() {
            let span = longest.entry(window.kinds.as_str()).or_insert(window.span);
            *span = window.span.max(*span);
        }
        let mut all = self.lock();
        let globs = all.entry(case.agent.clone()).or_default();
        globs.retain(|glob, _| longest.contains_key(glob.as_str()));
        for (glob, span) in longest {
            if WildMatch::new(glob).matches(&case.subject.kind) {
                let (times, start) =
                    (globs.entry(glob.to_owned()).or_default(), case.now.minus(span));
                while times.pop_front_if(|time| *time <= start).is_some() {}
                if times.len() == MAX_PASSES {
                    times.pop_front();
                }
                // They stay in order even if the clock is set back.
                times.push_back(times.back().map_or(case.now, |last| case.now.max(*last)));
            }
        }
    }

    /// Adds them to the counts of stored actions.
    pub fn add_to(&self, mut usage: Usage, case: &Case) -> Usage {
        let all = self.lock();
        for (window, count) in &mut usage.recent {
            if let Some(times) = all.get(&case.agent).and_then(|globs| globs.get(&window.kinds)) {
                let start = case.now.minus(window.span);
                *count += (times.len() - times.partition_point(|time| *time <= start)) as u64;
            }
        }
        usage
    }

    fn lock(&self) -> MutexGuard<'_, Times> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use countersign_core::Json;
    use countersign_core::policy::Trial;
    use jiff::tz::TimeZone;
    use serde_json::json;

    use super::*;

    #[test]
    fn passes_count_by_agent_glob_and_span_up_to_a_bound() {
        let when = "recent('tool.a*', '1s') > 5 || recent('tool.a*', '1m') > 9";
        let text = format!("rules: [{{id: cap, effect: deny, when: \"{when}\"}}]");
        let (policy, passes) = (Policy::load(&text, &TimeZone::UTC).unwrap(), Passes::default());
        let case = |agent: &str, kind: &str, millis| {
            let trial: Trial = Json::of(&json!({"kind": kind, "agent": agent})).decode().unwrap();
            let subject = trial.subject("/").unwrap();
            trial.case(subject, &policy, Time::from_millis(millis)).unwrap()
        };
        let counts = |millis| {
            let (case, usage) = case("one", "tool.b", millis);
            Vec::from_iter(passes.add_to(usage, &case).recent.into_iter().map(|(_, count)| count))
        };
        for (agent, kind, millis) in [
            ("one", "tool.a", 0),
            ("two", "tool.a", 0),
            ("one", "tool.b", 0),
            ("one", "tool.ab", 5000),
        ] {
            passes.note(&policy, &case(agent, kind, millis).0);
        }
        assert_eq!([counts(5000), counts(60_000)], [[1, 2], [0, 1]]);
        let (burst, _) = case("one", "tool.a", 6000);
        (0..MAX_PASSES).for_each(|_| passes.note(&policy, &burst));
        assert_eq!(counts(6000), [MAX_PASSES as u64; 2]);
    }
}
