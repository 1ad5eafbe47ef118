//! The part of each day in which no notification is shown.

use jiff::ZonedDateTime;
use jiff::civil::Time;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::problem::{Result, problem};

/// By the local clock, from `from` up to but not including `until`, which may be on the next day.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct QuietHours {
    #[ts(type = "string")]
    from: Time,
    #[ts(type = "string")]
    until: Time,
}

impl QuietHours {
    pub fn parse(from: &str, until: &str) -> Result<Self> {
        let time = |typed: &str| {
            Time::strptime("%H:%M", typed.trim()).map_err(|_| {
                problem(
                    "quiet_hours",
                    format!("the time “{typed}” is not one such as 7:00 or 22:30"),
                )
            })
        };
        let (from, until) = (time(from)?, time(until)?);
        if from == until {
            return Err(problem("quiet_hours", "quiet hours cannot end when they start"));
        }
        Ok(Self { from, until })
    }

    pub fn cover(self, moment: &ZonedDateTime) -> bool {
        let time = moment.time();
        if self.from <= self.until {
            self.from <= time && time < self.until
        } else {
            self.from <= time || time < self.until
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use jiff::tz::TimeZone;

    use super::*;

    fn quiet_at(hours: QuietHours, zone: &str, instant: &str) -> bool {
        let instant: Timestamp = instant.parse().unwrap();
        hours.cover(&instant.to_zoned_datetime(TimeZone::posix(zone).unwrap()))
    }

    fn quiet_among<'a>(from: &str, until: &str, times: &[&'a str]) -> Vec<&'a str> {
        let hours = QuietHours::parse(from, until).unwrap();
        let quiet = |time: &&str| quiet_at(hours, "UTC0", &format!("2027-01-02T{time}Z"));
        times.iter().copied().filter(quiet).collect()
    }

    #[test]
    fn the_start_is_quiet_and_the_end_is_not() {
        let times = ["11:59:59", "12:00:00", "13:29:59", "13:30:00"];
        assert_eq!(quiet_among("12:00", "13:30", &times), times[1..3]);
    }

    #[test]
    fn they_run_across_midnight() {
        let times = ["21:59:59", "22:00:00", "00:00:00", "06:59:59", "07:00:00", "12:00:00"];
        assert_eq!(quiet_among("22:00", "7:00", &times), times[1..4]);
        assert_eq!(quiet_among("22:00", "00:00", &times), times[1..2]);
    }

    #[test]
    fn they_follow_the_local_clock_when_it_skips_their_end() {
        let hours = QuietHours::parse("22:00", "02:30").unwrap();
        let berlin = |instant| quiet_at(hours, "CET-1CEST,M3.5.0,M10.5.0/3", instant);
        assert!(berlin("2027-03-27T21:00:00Z"));
        assert!(berlin("2027-03-28T00:59:59Z"));
        assert!(!berlin("2027-03-28T01:00:00Z"));
    }

    #[test]
    fn a_mistyped_time_is_named() {
        for typed in ["", "24:00", "7", "7:60", "10:00 pm"] {
            let message = QuietHours::parse("22:00", typed).unwrap_err().message;
            assert!(message.contains(&format!("“{typed}”")), "{message}");
        }
        assert!(QuietHours::parse("07:00", "7:00").is_err());
    }
}
