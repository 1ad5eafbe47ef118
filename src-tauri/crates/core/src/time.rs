//! Wall-clock instants. Deadlines are absolute because timers miss system sleep.

use std::fmt;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

/// An instant to the millisecond, written as RFC 3339.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, ToSchema,
)]
#[schema(value_type = String, format = DateTime)]
#[ts(export)]
pub struct Time(#[ts(type = "string")] Timestamp);

impl Time {
    /// Saturates outside the years that RFC 3339 can write.
    pub fn from_millis(millis: i64) -> Self {
        let limit = if millis < 0 { Timestamp::MIN } else { Timestamp::MAX };
        Self(Timestamp::from_millisecond(millis).unwrap_or(limit))
    }

    pub fn timestamp(self) -> Timestamp {
        self.0
    }

    pub fn millis(self) -> i64 {
        self.0.as_millisecond()
    }

    pub fn seconds(self) -> i64 {
        self.0.as_second()
    }

    pub fn plus(self, span: Duration) -> Self {
        Self::from_millis(self.millis().saturating_add(whole_millis(span)))
    }

    pub fn minus(self, span: Duration) -> Self {
        Self::from_millis(self.millis().saturating_sub(whole_millis(span)))
    }
}

fn whole_millis(span: Duration) -> i64 {
    span.as_millis().try_into().unwrap_or(i64::MAX)
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        Self::from_millis(whole_millis(
            time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default(),
        ))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
