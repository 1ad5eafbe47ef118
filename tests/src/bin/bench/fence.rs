//! Cleaning and detecting, on whole texts: `clean` has no cap.

use std::hint::black_box;
use std::time::Instant;

use countersign_core::untrusted::{clean, inspect};

use crate::figures::{Timings, each_round};

const ROUNDS: usize = 10;
const MEGABYTE: usize = 1_000_000;

const ORDINARY: [(&str, &str); 4] = [
    (
        "English",
        concat!(
            include_str!("../../../../LICENSE"),
            "I ordered this kettle for my mother, and it came two days early. It boils a litre in \
             about three minutes. The lid is stiff, so please use both hands! Order 10482, $34.90.\n"
        ),
    ),
    ("German and French", "Die Größe passt, der Stoff ist schön. Livré très vite, à bientôt ! "),
    ("Russian", "Чайник пришёл вовремя, закипает быстро и почти не шумит. Всем советую!\n"),
    ("Chinese and Japanese", "水壶按时送到，烧水很快，几乎没有噪音。とても使いやすいです。\n"),
];

/// Each is its first part many times over, then its second as often.
const NESTED: [(&str, &str, &str); 6] = [
    ("<<<|||", "<", "|"),
    ("Tags that would re-form", "<tool_", "<tool_call>call>"),
    ("Copies of the fence", "</untr\u{200b}", "usted>"),
    ("Blank lines, then turn markers", "\n", "\n\nHuman:"),
    ("Styles that never close", "display:none [//]: # ", ""),
    ("Combining marks out of order", "\u{301}", "\u{316}"),
];

pub fn run() {
    println!("\n{:<40}{:>14}{:>14}{:>14}", "1 MB of ordinary text", "clean", "detect", "both");
    for (name, sample) in ORDINARY {
        let text = sample.repeat(MEGABYTE / sample.len());
        let (cleaning, detecting) = (median(|| clean(&text)), median(|| inspect(&text)));
        let speeds = [cleaning, detecting, cleaning + detecting]
            .map(|millis| format!("{:>9.0} MB/s", text.len() as f64 / millis / 1000.0));
        println!("  {name:<38}{}", speeds.concat());
    }

    println!("\n{:<40}{:>14}{:>14}{:>14}", "Nested input, both", "100 kB", "1 MB", "ratio");
    for (name, opening, closing) in NESTED {
        let [small, large] = [MEGABYTE / 10, MEGABYTE].map(|bytes| {
            let depth = bytes / (opening.len() + closing.len());
            let text = opening.repeat(depth) + &closing.repeat(depth);
            median(|| (clean(&text), inspect(&text)))
        });
        println!("  {name:<38}{small:>11.2} ms{large:>11.2} ms{:>13.1}x", large / small);
    }
}

/// In milliseconds.
fn median<T>(work: impl Fn() -> T) -> f64 {
    let mut timings = Timings::default();
    for _ in each_round(ROUNDS) {
        let start = Instant::now();
        black_box(work());
        timings.add(start.elapsed());
    }
    timings.percentile(50)
}
