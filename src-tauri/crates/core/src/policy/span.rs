//! Lengths of time as rules write them.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo};

pub(super) fn parse(text: &str) -> Result<Duration, String> {
    let days = SpanRelativeTo::days_are_24_hours();
    let span = text.parse::<Span>().and_then(|span| span.to_duration(days));
    span.ok()
        .and_then(|span| Duration::try_from(span).ok())
        .filter(|span| !span.is_zero())
        .ok_or_else(|| format!("`{text}` is not a duration such as 90s, 15m, 2h or 7d"))
}
