//! Timing inside the page, where the driver's own delays do not count.

use std::time::Duration;

use countersign_tests::desktop::Window;
use serde_json::{Value, json};

use crate::figures::Timings;

/// Scrolls by `arguments[1]` pixels in each of 200 frames, and gives each frame's length.
const SCROLL: &str = "return (async () => {
    const sheet = document.querySelector(arguments[0]);
    const frame = () => new Promise(requestAnimationFrame);
    const lengths = [];
    for (let last = await frame(); lengths.length < 200; ) {
        sheet.scrollTop += arguments[1];
        const now = await frame();
        lengths.push(now - last);
        last = now;
    }
    return lengths;
})()";

/// Runs the statement `act`, and waits for the expression `done` to hold and be painted. Both can
/// use `$(selector)` and `arguments`. A task queued from an animation frame runs after its paint.
pub async fn until_painted(window: &Window, act: &str, done: &str, args: &[Value]) -> Duration {
    let script = format!(
        "const $ = (selector) => document.querySelector(selector);
        return new Promise((resolve) => {{
            const start = performance.now();
            new MutationObserver((_, observer) => {{
                if (!({done})) return;
                observer.disconnect();
                requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
            }}).observe(document.body, {{ attributes: true, childList: true, characterData: true, subtree: true }});
            {act};
        }})"
    );
    millis(&window.script(&script, args).await)
}

pub async fn frames(window: &Window, scrolled: &str, pixels: u32) -> Timings {
    let lengths = window.script(SCROLL, &[json!(scrolled), json!(pixels)]).await;
    let mut timings = Timings::default();
    lengths.as_array().unwrap().iter().for_each(|length| timings.add(millis(length)));
    timings
}

pub fn millis(value: &Value) -> Duration {
    Duration::from_secs_f64(value.as_f64().unwrap() / 1000.0)
}
