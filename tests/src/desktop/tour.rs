//! A walk through the window that has axe-core check each stop. If the variable `SCREENSHOTS` names
//! a folder, each stop is also saved there, wide and narrow.

use std::path::Path;
use std::{env, fs, thread};

use super::{Theme, Window};
use crate::wait_for;

const AXE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/node_modules/axe-core/axe.min.js");
const WIDE: (u32, u32) = (1600, 1000);
const NARROW: (u32, u32) = (900, 680);

/// Gives null if a button armed or faded meanwhile, as axe-core would judge it by passing colours.
/// The only frame holds an agent's mail, and runs no script, axe-core's included.
const FIND_VIOLATIONS: &str = "
    if (document.getAnimations().some((it) => it instanceof CSSTransition)) return null;
    const disabled = () => document.querySelectorAll(':disabled').length;
    const before = disabled();
    return axe.run({ iframes: false, resultTypes: ['violations'] }).then(({ violations }) =>
        disabled() !== before ? null : violations.flatMap(({ id, nodes }) => nodes
            .filter(({ impact }) => impact === 'serious' || impact === 'critical')
            .map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`)))";

const TWO_FRAMES: &str = "const frame = () => new Promise(requestAnimationFrame);
    return frame().then(frame)";

/// Dropping it fails the test if any stop had a serious or critical violation.
pub struct Tour {
    theme: Theme,
    violations: Vec<String>,
}

impl Tour {
    pub fn new(theme: Theme) -> Self {
        Self { theme, violations: Vec::new() }
    }

    /// Readies a new window. The driver brings axe-core in, so the app never holds it.
    pub async fn enter(&self, window: &Window) {
        let axe = fs::read_to_string(AXE).expect("axe-core is missing: run `npm --prefix ui ci`");
        window.script(&axe, &[]).await;
        window.resize(WIDE.0, WIDE.1).await;
        let dark = window.script("return matchMedia('(prefers-color-scheme: dark)').matches", &[]);
        assert_eq!(dark.await, matches!(self.theme, Theme::Dark));
    }

    /// Checks the screen once the selector `showing` is on it.
    pub async fn stop(&mut self, window: &Window, name: &str, showing: &str) {
        window.see(showing).await;
        come_to_rest(window).await;
        let found: Vec<String> = wait_for("a still screen", async || {
            serde_json::from_value(window.script(FIND_VIOLATIONS, &[]).await).unwrap()
        })
        .await;
        self.violations.extend(found.iter().map(|violation| format!("{name}: {violation}")));

        let Some(folder) = env::var_os("SCREENSHOTS") else { return };
        fs::create_dir_all(&folder).unwrap();
        for (width, height) in [NARROW, WIDE] {
            window.resize(width, height).await;
            come_to_rest(window).await;
            let file = format!("{name}-{:?}-{width}.png", self.theme).to_lowercase();
            window.screenshot(Path::new(&folder).join(file)).await;
        }
    }
}

impl Drop for Tour {
    fn drop(&mut self) {
        for violation in &self.violations {
            eprintln!("{violation}\n");
        }
        assert!(thread::panicking() || self.violations.is_empty(), "axe-core found violations");
    }
}

async fn come_to_rest(window: &Window) {
    window.see_no("[aria-busy='true']").await;
    window.script(TWO_FRAMES, &[]).await;
}
