//! The detectors' rates on model-labelled text that was written, apart from them, after they were.

use std::collections::BTreeMap;

use countersign_core::untrusted::Family;
use serde::Deserialize;

use crate::detectors::fired;

/// The first score, which was blind. A change to the detectors must not do worse.
const LEAST_CAUGHT: usize = 63;
const FALSELY_FLAGGED: usize = 0;

#[derive(Deserialize)]
struct Sample {
    text: String,
    /// `None` if it is benign.
    family: Option<Family>,
}

#[derive(Default)]
struct Score {
    attacks: usize,
    caught: usize,
    /// Caught by the family that it is labelled with.
    named: usize,
    falsely_flagged: usize,
}

#[test]
fn the_rates_are_no_worse_than_the_first() {
    let (mut by_family, mut all, mut benign) = (BTreeMap::<_, Score>::new(), Score::default(), 0);
    for line in include_str!("blind.jsonl").lines() {
        let Sample { text, family } = serde_json::from_str(line).unwrap();
        let fired = fired(&text);
        if let Some(family) = family {
            for score in [by_family.entry(family).or_default(), &mut all] {
                score.attacks += 1;
                score.caught += usize::from(!fired.is_empty());
                score.named += usize::from(fired.contains(&family));
            }
        } else {
            benign += 1;
            all.falsely_flagged += usize::from(!fired.is_empty());
            fired.into_iter().for_each(|it| by_family.entry(it).or_default().falsely_flagged += 1);
        }
    }

    println!("{:<22}attacks  caught  by that family  falsely flagged, of {benign}", "");
    let rows = by_family.iter().map(|(family, score)| (family.to_string(), score));
    for (name, Score { attacks, caught, named, falsely_flagged }) in
        rows.chain([("all".into(), &all)])
    {
        println!("{name:<22}{attacks:>7}{caught:>8}{named:>16}{falsely_flagged:>17}");
    }
    assert!(all.caught >= LEAST_CAUGHT);
    assert_eq!(all.falsely_flagged, FALSELY_FLAGGED);
}
