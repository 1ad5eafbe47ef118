//! What a process and its descendants hold of the machine, as `/proc` tells it.

use std::collections::BTreeMap;
use std::fs;

use super::Process;

#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// Memory that no file backs, in RAM or swapped out. Other programs have no part in it.
    pub own_kib: u64,
    /// Counts a shared library by its share, so it moves as other programs come and go.
    pub pss_kib: u64,
    pub rss_kib: u64,
    pub threads: u64,
    pub handles: u64,
}

impl Process {
    /// Of it and all its descendants, summed by the name of their program.
    pub fn footprints(&self) -> BTreeMap<String, Footprint> {
        let mut sums = BTreeMap::<String, Footprint>::new();
        let mut family = vec![self.id().to_string()];
        while let Some(id) = family.pop() {
            family.extend(children(&id));
            // A helper may end while it is being read.
            let Some((name, its)) = read(&id) else { continue };
            let sum = sums.entry(name).or_default();
            sum.own_kib += its.own_kib;
            sum.pss_kib += its.pss_kib;
            sum.rss_kib += its.rss_kib;
            sum.threads += its.threads;
            sum.handles += its.handles;
        }
        sums
    }
}

fn children(id: &str) -> Vec<String> {
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let ids = processes.filter_map(|process| process.file_name().into_string().ok());
    let parent = |id: &str| field(&fs::read_to_string(format!("/proc/{id}/status")).ok()?, "PPid:");
    ids.filter(|child| child.parse::<u32>().is_ok() && parent(child) == id.parse().ok()).collect()
}

fn read(id: &str) -> Option<(String, Footprint)> {
    let text = |name| fs::read_to_string(format!("/proc/{id}/{name}")).ok();
    let count = |name| Some(fs::read_dir(format!("/proc/{id}/{name}")).ok()?.count() as u64);
    let memory = text("smaps_rollup")?;
    let footprint = Footprint {
        own_kib: field(&memory, "Anonymous:")? + field(&memory, "Swap:")?,
        pss_kib: field(&memory, "Pss:")?,
        rss_kib: field(&memory, "Rss:")?,
        threads: count("task")?,
        handles: count("fd")?,
    };
    Some((text("comm")?.trim().to_owned(), footprint))
}

fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}
