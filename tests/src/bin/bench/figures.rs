//! Timings, and the tables that they are printed in.

use std::ops::Range;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// Rounds that run before those that count, while caches and connections are cold.
pub const WARM_UP: usize = 2;

/// From `--shorten`.
pub static DIVISOR: OnceLock<usize> = OnceLock::new();

pub fn shortened(count: usize) -> usize {
    count.div_ceil(*DIVISOR.get().unwrap_or(&1))
}

pub fn each_round(counted: usize) -> Range<usize> {
    0..WARM_UP + shortened(counted)
}

pub async fn elapsed(work: impl Future) -> Duration {
    let start = Instant::now();
    work.await;
    start.elapsed()
}

#[derive(Default)]
pub struct Timings(Vec<Duration>);

impl Timings {
    pub fn add(&mut self, taken: Duration) {
        self.0.push(taken);
    }

    pub async fn time<T>(&mut self, work: impl Future<Output = T>) -> T {
        let start = Instant::now();
        let result = work.await;
        self.add(start.elapsed());
        result
    }

    /// In milliseconds, by nearest rank.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut counted = self.0[WARM_UP..].to_vec();
        counted.sort_unstable();
        counted[(counted.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0
    }
}

/// The first row is the baseline: each ratio is a row's median over the baseline's.
pub fn print_table(title: &str, rows: &[(&str, &Timings)]) {
    let baseline = rows[0].1;
    let title = format!("{title} ({} rounds)", baseline.0.len() - WARM_UP);
    println!("\n{title:<52}{:>12}{:>12}{:>9}", "median", "p95", "ratio");
    for (name, timings) in rows {
        let (median, p95) = (timings.percentile(50), timings.percentile(95));
        let ratio = median / baseline.percentile(50);
        println!("  {name:<50}{median:>9.2} ms{p95:>9.2} ms{ratio:>8.2}x");
    }
}

/// Rows that each have a floor of their own. A row is made when it is first named.
#[derive(Default)]
pub struct Floored(Vec<(String, Timings, Timings)>);

impl Floored {
    pub fn add(&mut self, name: &str, floor: Duration, taken: Duration) {
        let place = self.0.iter().position(|row| row.0 == name).unwrap_or_else(|| {
            self.0.push((name.into(), Timings::default(), Timings::default()));
            self.0.len() - 1
        });
        self.0[place].1.add(floor);
        self.0[place].2.add(taken);
    }

    pub async fn time<T>(
        &mut self,
        name: &str,
        floor: Duration,
        work: impl Future<Output = T>,
    ) -> T {
        let start = Instant::now();
        let result = work.await;
        self.add(name, floor, start.elapsed());
        result
    }

    pub fn print(&self, title: &str) {
        let title = format!("{title} ({} rounds)", self.0[0].1.0.len() - WARM_UP);
        println!("\n{title:<52}{:>12}{:>12}{:>9}{:>12}", "median", "p95", "ratio", "floor");
        for (name, floor, taken) in &self.0 {
            let (floor, median) = (floor.percentile(50), taken.percentile(50));
            let (p95, ratio) = (taken.percentile(95), median / floor);
            println!("  {name:<50}{median:>9.2} ms{p95:>9.2} ms{ratio:>8.2}x{floor:>9.2} ms");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_leave_out_the_warm_up() {
        let seconds = [9000; WARM_UP].into_iter().chain((1..=20).rev());
        let timings = Timings(seconds.map(Duration::from_secs).collect());
        assert_eq!((timings.percentile(50), timings.percentile(95)), (10_000.0, 19_000.0));
    }
}
