//! Timing inside the page, where the driver's own delays do not count.

use std::time::Duration;

use countersign_tests::desktop::Window;
use serde_json::Value;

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

pub fn millis(value: &Value) -> Duration {
    Duration::from_secs_f64(value.as_f64().unwrap() / 1000.0)
}
