//! The promises, checked for each job against the gate's record and the targets' counts.

use std::collections::HashMap;

use countersign_core::{Action, PublicKey, State};
use countersign_tests::all_actions;
use countersign_tests::serve::Serve;
use serde_json::json;

use super::job::{Fate, Job, Kind};
use super::targets::Counts;

/// What the gate holds at the end, by action.
pub struct Record {
    actions: HashMap<String, Action>,
    /// The marks under which the log says that it began to be applied.
    marks: HashMap<String, Vec<String>>,
}

impl Record {
    /// Fails unless the exported chain, with every mark in it, verifies against `pinned`.
    pub async fn read(serve: &Serve, pinned: PublicKey) -> Self {
        print!("{}", serve.verify_audit(pinned).await);
        let mut marks = HashMap::<_, Vec<_>>::new();
        for record in serve.audit().await.into_iter().map(|entry| entry.record) {
            if record.state == Some(State::Applying) {
                marks.entry(record.action.unwrap()).or_default().extend(record.mark);
            }
        }
        let actions = all_actions(&serve.operator, &[]).await.unwrap();
        let actions = actions.into_iter().map(|it| (it.id.clone(), it)).collect();
        Self { actions, marks }
    }

    pub fn faults(&self, jobs: &[Job], counts: &Counts) -> Vec<String> {
        assert_eq!(self.actions.len(), jobs.len(), "an action was lost, or a retry made another");
        let fault = |job| Some((job, self.fault(job, &counts.of(job))?));
        jobs.iter().filter_map(fault).map(|(job, fault)| format!("{}: {fault}", job.name)).collect()
    }

    fn fault(&self, job: &Job, counts: &[usize]) -> Option<String> {
        use State::*;

        let told = job.action.as_ref().unwrap();
        let Some(action) = self.actions.get(&told.id) else { return Some("it is lost".into()) };
        let state = action.state;
        let (some, all) = (counts.contains(&1), !counts.contains(&0));
        let marks = self.marks.get(&action.id).map_or(&[][..], Vec::as_slice);
        let is_marked = match job.fate {
            Fate::Approve => marks == job.mark.as_slice(),
            Fate::Allow => marks.len() == 1,
            Fate::Discard | Fate::Leave => false,
        };
        let is_as_decided = match job.fate {
            Fate::Approve | Fate::Allow => state == Applied || job.was_cut_off(),
            Fate::Discard => state == Discarded,
            Fate::Leave => state == Staged,
        };
        let is_true = match state {
            Applied => all,
            Partial => some && !all,
            // Files are their own evidence.
            Unknown => job.files.is_empty(),
            _ => !some,
        };
        let checks = [
            (counts.iter().all(|count| *count <= 1), "it took effect twice".to_owned()),
            (is_marked || !some, "it took effect with no mark".into()),
            (state == told.state, format!("it was told as {} and is {state}", told.state)),
            (is_as_decided, format!("{:?} led to {state}: {:?}", job.fate, action.reason)),
            (is_true, format!("it is {state}, and its target counted {counts:?}")),
            (files_agree(job, action, counts), format!("its files belie {:?}", action.result)),
        ];
        checks.into_iter().find(|(holds, _)| !holds).map(|(_, fault)| fault)
    }
}

/// Each file held one version whole, and the result names those that were changed.
fn files_agree(job: &Job, action: &Action, counts: &[usize]) -> bool {
    let result = json!(action.result);
    job.files.iter().zip(counts).all(|(file, count)| {
        let is_reported = result["files"].as_array().into_iter().flatten().any(|it| {
            it["path"].as_str().unwrap().ends_with(&file.name) && it["state"] == "applied"
        });
        let expected = if *count == 0 { file.before } else { file.after };
        file.found.as_deref() == expected && is_reported == (*count > 0)
    })
}

/// Fails unless kills have landed within each kind of effect.
pub fn print_table(jobs: &[Job], counts: &Counts) {
    println!("kind     actions effects | cut off: applied failed partial unknown (had arrived)");
    for kind in Kind::ALL {
        let all = Vec::from_iter(jobs.iter().filter(|job| job.kind == kind));
        let cut_off = Vec::from_iter(all.iter().filter(|job| job.was_cut_off()));
        let has_effect = |job: &Job| counts.of(job).contains(&1);
        let ended = |state| cut_off.iter().filter(move |job| job.state() == Some(state));
        let [applied, failed, partial, unknown] =
            [State::Applied, State::Failed, State::Partial, State::Unknown]
                .map(|state| ended(state).count());
        println!(
            "{:<8} {:>7} {:>7} | {applied:>16} {failed:>6} {partial:>7} {unknown:>7} ({})",
            format!("{kind:?}"),
            all.len(),
            all.iter().filter(|job| has_effect(job)).count(),
            ended(State::Unknown).filter(|job| has_effect(job)).count(),
        );
        assert!(!cut_off.is_empty(), "no kill landed in a {kind:?}");
    }
}
