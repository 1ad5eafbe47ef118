//! How much the operator is asked, by whom, and how long an answer takes.

use countersign_client::system;
use countersign_core::Time;
use countersign_core::policy::replay::{Day, Fired, Overview};
use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::store::figures::Period;
use crate::{Code, Gate, Result};

const MAX_DAYS: u32 = 366;

impl Gate {
    /// Today and the days before it, in the policy's timezone.
    pub async fn overview(&self, days: u32) -> Result<Overview> {
        if !(1..=MAX_DAYS).contains(&days) {
            return Err(Code::BadRequest.because(format!("days must be 1 to {MAX_DAYS}")));
        }
        let starts = day_starts(self.policy().zone(), system::now(), days)
            .map_err(|error| Code::Internal.because(error))?;
        let store = &self.0.store;
        let by_day = async {
            let (mut days, mut all_waits) = (Vec::new(), Vec::new());
            for [(date, start), (_, end)] in starts.array_windows() {
                let Period { asked, allowed, refused, mut waits } =
                    store.period(*start, *end).await?;
                let median_seconds = seconds_at(50, &mut waits);
                days.push(Day { date: date.to_string(), asked, allowed, refused, median_seconds });
                all_waits.append(&mut waits);
            }
            Ok((days, all_waits))
        };
        let ((days, mut waits), (agents, rules)) =
            tokio::try_join!(by_day, store.noisiest(starts[0].1))?;
        let (median_seconds, p90_seconds) =
            (seconds_at(50, &mut waits), seconds_at(90, &mut waits));
        Ok(Overview { days, median_seconds, p90_seconds, agents, rules })
    }

    /// Most often first. What a rule passes is not stored, and so not counted.
    pub async fn rule_counts(&self) -> Result<Vec<Fired>> {
        self.0.store.rule_counts().await
    }
}

/// Of the last `days` days, and of tomorrow.
fn day_starts(zone: &TimeZone, now: Time, days: u32) -> Result<Vec<(Date, Time)>, jiff::Error> {
    let today = zone.to_datetime(now.timestamp()).date();
    let start = |offset: i64| {
        let date = today.checked_add(offset.days())?;
        Ok((
            date,
            Time::from_millis(date.to_zoned_datetime(zone.clone())?.timestamp().as_millisecond()),
        ))
    };
    (1 - i64::from(days)..=1).map(start).collect()
}

/// By nearest rank.
fn seconds_at(percent: usize, millis: &mut [i64]) -> Option<f64> {
    let rank = (millis.len() * percent).div_ceil(100).checked_sub(1)?;
    Some(*millis.select_nth_unstable(rank).1 as f64 / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_follow_the_zone_through_a_clock_change() {
        let zone = TimeZone::get("Europe/Berlin").unwrap();
        let now = serde_json::from_str(r#""2026-03-29T22:30:00Z""#).unwrap();
        let starts = day_starts(&zone, now, 2).unwrap();
        let shown: Vec<_> = starts.iter().map(|(date, start)| format!("{date} {start}")).collect();
        assert_eq!(
            shown,
            [
                "2026-03-29 2026-03-28T23:00:00Z",
                "2026-03-30 2026-03-29T22:00:00Z",
                "2026-03-31 2026-03-30T22:00:00Z"
            ]
        );
    }
}
