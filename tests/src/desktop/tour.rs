//! A walk through the window that has axe-core check each stop. In German it also looks for labels
//! that do not fit. If the variable `SCREENSHOTS` names a folder, each stop is saved there at the
//! window's smallest and first size.

use std::path::Path;
use std::{env, fs, thread};

use serde_json::json;

use super::{Theme, Window};
use crate::wait_for;

const AXE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/node_modules/axe-core/axe.min.js");
const WIDE: (u32, u32) = (1600, 1000);
const SMALLEST: (u32, u32) = (760, 520);
const AT_FIRST: (u32, u32) = (1180, 760);

/// Gives null if a button armed or faded meanwhile, as axe-core would judge it by passing colours.
/// The only frame holds an agent's mail, and runs no script, axe-core's included.
const FIND_VIOLATIONS: &str = "
    if (document.getAnimations().some((it) => it instanceof CSSTransition)) return null;
    const disabled = () => document.querySelectorAll(':disabled').length;
    const before = disabled();
    return axe.run({ iframes: false, resultTypes: ['violations'], ...arguments[0] }).then(({ violations }) =>
        disabled() !== before ? null : violations.flatMap(({ id, nodes }) => nodes
            .filter(({ impact }) => impact === 'serious' || impact === 'critical')
            .map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`)))";

/// A label is a run of fixed text from the language's own files: an agent's text may be cut short.
/// It is cut if it reaches past the side of a box around it, out of its button, or out of the field
/// that it is a hint in. So is a button that reaches past the side of its part of the window.
const FIND_CUT_LABELS: &str = r"
    window.labels ??= [...new Set(language.messages
        .split(/\n|^[\w-]+ =|\{[^{}\n]*\}?|\}|\*?\[\w+\]/m).map((run) => run.trim()))]
        .filter((run) => /\p{L}{2}/u.test(run));
    const cut = [];
    const spills = (rect, element) => {
        const { display, position } = getComputedStyle(element);
        const box = element.getBoundingClientRect();
        const isBox = display !== 'inline' && display !== 'contents';
        // One is only for screen readers. The other is as wide as its values, and scrolls.
        if ((isBox && box.width <= 1) || element.matches('table')) return false;
        if (isBox && (rect.left < box.left - 1 || rect.right > box.right + 1)) return true;
        const isTooTall = rect.top < box.top - 1 || rect.bottom > box.bottom + 1;
        if (element.matches('button:not(.link)') && isTooTall) return true;
        const isFree = position === 'fixed' || position === 'absolute' || !element.parentElement;
        return isFree ? rect.left < 0 || rect.right > innerWidth : spills(rect, element.parentElement);
    };
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode()); ) {
        const [text, parent] = [node.data.trim(), node.parentElement];
        if (text.length < 2 || parent.closest('.visually-hidden, option, bdi, code')) continue;
        for (const label of labels.filter((it) => it === text || (it.length > 7 && text.includes(it)))) {
            const range = new Range();
            range.setStart(node, node.data.indexOf(label));
            range.setEnd(node, range.startOffset + label.length);
            if ([...range.getClientRects()].some((rect) => rect.width && spills(rect, parent))) cut.push(text);
        }
    }
    for (const button of document.querySelectorAll('.button')) {
        const box = button.getBoundingClientRect();
        const around = button.closest('footer, [data-form], nav, main, body').getBoundingClientRect();
        if (box.right > around.right + 1) cut.push(button.innerText);
    }
    const pen = document.createElement('canvas').getContext('2d');
    for (const field of document.querySelectorAll('input:placeholder-shown')) {
        const { fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(field);
        pen.font = `${fontSize} ${fontFamily}`;
        const room = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
        if (room > 0 && pen.measureText(field.placeholder).width > room + 1) cut.push(field.placeholder);
    }
    return [...new Set(cut)]";

const TWO_FRAMES: &str = "const frame = () => new Promise(requestAnimationFrame);
    return frame().then(frame)";

/// Dropping it fails the test if any stop had a serious or critical violation, or a cut label.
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
        assert_eq!(dark.await, self.theme != Theme::Light);
    }

    /// Checks the screen once the selector `showing` is on it.
    pub async fn stop(&mut self, window: &Window, name: &str, showing: &str) {
        window.see(showing).await;
        come_to_rest(window).await;
        // Only its colours differ from the light pass.
        let only = match self.theme {
            Theme::Light => [json!({})],
            _ => [json!({ "runOnly": ["color-contrast", "link-in-text-block"] })],
        };
        let found: Vec<String> = wait_for("a still screen", async || {
            serde_json::from_value(window.script(FIND_VIOLATIONS, &only).await).unwrap()
        })
        .await;
        self.violations.extend(found.iter().map(|violation| format!("{name}: {violation}")));

        let (folder, is_german) = (env::var_os("SCREENSHOTS"), self.theme == Theme::DarkGerman);
        if folder.is_none() && !is_german {
            return;
        }
        for (width, height) in [SMALLEST, AT_FIRST] {
            window.resize(width, height).await;
            come_to_rest(window).await;
            if is_german {
                let cut = window.script(FIND_CUT_LABELS, &[]).await;
                let cut = cut.as_array().unwrap().iter();
                self.violations.extend(cut.map(|it| format!("{name} at {width}: {it} is cut")));
            }
            if let Some(folder) = &folder {
                fs::create_dir_all(folder).unwrap();
                let file = format!("{name}-{:?}-{width}.png", self.theme).to_lowercase();
                window.screenshot(&Path::new(folder).join(file));
            }
        }
        window.resize(WIDE.0, WIDE.1).await;
        come_to_rest(window).await;
    }
}

impl Drop for Tour {
    fn drop(&mut self) {
        for violation in &self.violations {
            eprintln!("{violation}\n");
        }
        assert!(thread::panicking() || self.violations.is_empty(), "the tour found faults");
    }
}

async fn come_to_rest(window: &Window) {
    window.see_no("[aria-busy='true']").await;
    window.script(TWO_FRAMES, &[]).await;
}
