//! Timing inside the page, where the driver's own delays do not count.

use std::rc::Rc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use countersign_tests::desktop::{Desktop, Theme, Window};
use countersign_tests::wait_for;
use serde_json::{Value, json};

use crate::figures::Timings;

pub const EMPTY_WINDOW: &[&str] = &["--empty-window"];
/// Finding the window and starting the driver would take one of the cores from a launch.
const LAUNCHING: Duration = Duration::from_secs(1);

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
/// use `$(selector)` and `arguments`, and `done` the page's `changes`.
/// A task queued from an animation frame runs after its paint.
pub async fn until_painted(window: &Window, act: &str, done: &str, args: &[Value]) -> Duration {
    let script = format!(
        "const $ = (selector) => document.querySelector(selector);
        return new Promise((resolve) => {{
            const start = performance.now();
            new MutationObserver((changes, observer) => {{
                if (!({done})) return;
                observer.disconnect();
                requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
            }}).observe(document.body, {{ attributes: true, childList: true, characterData: true, subtree: true }});
            {act};
        }})"
    );
    millis(&window.script(&script, args).await)
}

/// From starting the process until its page says that each of `parts` is painted.
pub async fn launch<const N: usize>(
    desktop: &Rc<Desktop>,
    args: &[&str],
    parts: [&str; N],
) -> [Duration; N] {
    let painted = "const [mark] = performance.getEntriesByName(arguments[0]);
        return mark && performance.timeOrigin + mark.startTime";
    let start = SystemTime::now();
    let window = Window::open_undisturbed(desktop, args, Theme::Light, LAUNCHING).await;
    let mut times = [Duration::ZERO; N];
    for (time, part) in times.iter_mut().zip(parts) {
        let read = async || Some(window.script(painted, &[json!(part)]).await);
        let at = wait_for(part, async || read().await.filter(Value::is_number)).await;
        *time = (UNIX_EPOCH + millis(&at)).duration_since(start).unwrap();
    }
    window.crash();
    times
}

/// A call to Rust that does nothing, and its answer. It takes ten, as the clock is coarse.
pub async fn empty_call(window: &Window) -> Duration {
    let script = "return (async () => {
        const start = performance.now();
        for (let count = 0; count < 10; count++) await __TAURI_INTERNALS__.invoke('keep', { key: 'bench' });
        return performance.now() - start;
    })()";
    millis(&window.script(script, &[]).await) / 10
}

/// The least that any step in the window takes: an empty call, and a frame that repaints it all.
pub async fn empty_step(window: &Window) -> Duration {
    let act = "__TAURI_INTERNALS__.invoke('keep', { key: 'bench' }).then(() => {
        document.body.style.background = document.body.style.background ? '' : '#fefefe';
    })";
    until_painted(window, act, "changes.some(({ target }) => target == document.body)", &[]).await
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
