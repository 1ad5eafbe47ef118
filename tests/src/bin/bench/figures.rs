//! Timings, and the tables that they are printed in.

use std::time::{Duration, Instant};

/// Rounds that run before those that count, while caches and connections are cold.
pub const WARM_UP: usize = 5;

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
