//! Replays the fuzz targets' seeds, among which is every input that once failed.

use std::path::Path;
use std::{fs, panic};

use countersign_fuzz::TARGETS;

#[test]
fn every_seed_holds_and_each_target_accepts_one() {
    let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds");
    assert_eq!(fs::read_dir(&seeds).unwrap().count(), TARGETS.len());
    let mut failures = Vec::new();
    for (name, target) in TARGETS {
        let mut is_reached = false;
        for path in fs::read_dir(seeds.join(name)).unwrap().map(|seed| seed.unwrap().path()) {
            match panic::catch_unwind(|| target(&fs::read(&path).unwrap())) {
                Ok(accepted) => is_reached |= accepted.is_some(),
                Err(_) => failures.push(format!("{} fails", path.display())),
            }
        }
        failures.extend((!is_reached).then(|| format!("{name} accepts none of its seeds")));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
