//! The running app and its window, driven through WebKitWebDriver. Selectors are CSS, and every
//! step waits for what it needs.

use std::net::TcpStream;
use std::path::Path;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::{App, Desktop, Process};
use crate::ports::free_address;
use crate::{PATIENCE, desktop_binary, wait_for, wait_until};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Light,
    Dark,
    /// A tour's second pass also tries the longest labels.
    DarkGerman,
}

pub struct Window {
    client: Client,
    _driver: Process,
    pub app: App,
    x_id: String,
    theme: Theme,
    pub(super) desktop: Rc<Desktop>,
}

/// The selector for a `data-testid`.
pub fn hook(name: &str) -> String {
    format!("[data-testid='{name}']")
}

impl Window {
    pub async fn open(desktop: &Rc<Desktop>) -> Self {
        Self::open_with(desktop, &[], Theme::Light).await
    }

    pub async fn open_with(desktop: &Rc<Desktop>, args: &[&str], theme: Theme) -> Self {
        Self::open_undisturbed(desktop, args, theme, Duration::ZERO).await
    }

    /// The app is started here rather than by the driver, so that a test can crash it. For its
    /// first moments, `alone`, nothing competes with it for the processor.
    pub async fn open_undisturbed(
        desktop: &Rc<Desktop>,
        args: &[&str],
        theme: Theme,
        alone: Duration,
    ) -> Self {
        let gtk_theme = match theme {
            Theme::Light => "Adwaita",
            Theme::Dark | Theme::DarkGerman => "Adwaita:dark",
        };
        let inspector = free_address();
        let mut command = desktop.command("setpriv");
        if rustix::process::geteuid().is_root() {
            // So that file permissions bind the app as they would for a user.
            command.arg("--bounding-set=-dac_override");
        }
        if theme == Theme::DarkGerman {
            command.env("LANGUAGE", "de");
        }
        command
            .arg(desktop_binary())
            .args(args)
            .env("GTK_THEME", gtk_theme)
            .env("TAURI_WEBVIEW_AUTOMATION", "true")
            .env("WEBKIT_INSPECTOR_SERVER", inspector.to_string());
        let app = App::start(desktop, &mut command);
        sleep(alone).await;
        let x_id = desktop.find_window(&["--pid", &app.process.id().to_string()]).await;
        wait_until("the webview", async || TcpStream::connect(inspector).is_ok()).await;

        let address = free_address();
        let mut command = desktop.command("WebKitWebDriver");
        command.arg(format!("--port={}", address.port())).arg(format!("--target={inspector}"));
        let driver = desktop.spawn("driver", &mut command);
        wait_until("the driver", async || TcpStream::connect(address).is_ok()).await;

        let builder = ClientBuilder::new(HttpConnector::new());
        let client = answer(builder.connect(&format!("http://{address}"))).await;
        Self {
            client: client.unwrap(),
            _driver: driver,
            app,
            x_id,
            theme,
            desktop: desktop.clone(),
        }
    }

    /// Of two wordings, the one that this window uses.
    pub fn says<'a>(&self, english: &'a str, german: &'a str) -> &'a str {
        if self.theme == Theme::DarkGerman { german } else { english }
    }

    pub fn crash(mut self) {
        self.app.process.kill();
    }

    pub fn focus(&self) {
        self.desktop.focus(&self.x_id);
    }

    pub fn has_focus(&self) -> bool {
        self.desktop.focused_window().as_ref() == Some(&self.x_id)
    }

    /// Runs the body of a JavaScript function in the page. A returned promise is awaited.
    pub async fn script(&self, body: &str, args: &[Value]) -> Value {
        answer(self.client.execute(body, args.to_vec())).await.unwrap()
    }

    /// The text on screen in each element that matches now.
    pub async fn texts(&self, selector: &str) -> Vec<String> {
        let script = "return [...document.querySelectorAll(arguments[0])]
            .filter((element) => element.getClientRects().length > 0)
            .map((element) => element.innerText)";
        serde_json::from_value(self.script(script, &[json!(selector)]).await).unwrap()
    }

    pub async fn count(&self, selector: &str) -> usize {
        self.texts(selector).await.len()
    }

    /// Waits for an element, and gives its text.
    pub async fn see(&self, selector: &str) -> String {
        wait_for(selector, async || self.texts(selector).await.into_iter().next()).await
    }

    pub async fn see_text(&self, selector: &str, wanted: &str) {
        wait_until(&format!("{wanted:?} in {selector}"), async || {
            self.texts(selector).await.iter().any(|text| text.contains(wanted))
        })
        .await;
    }

    pub async fn see_no(&self, selector: &str) {
        wait_until(&format!("{selector} to go"), async || self.count(selector).await == 0).await;
    }

    pub async fn attribute(&self, selector: &str, name: &str) -> String {
        let script = "return document.querySelector(arguments[0])?.getAttribute(arguments[1])";
        wait_for(&format!("{name} of {selector}"), async || {
            self.script(script, &[json!(selector), json!(name)]).await.as_str().map(Into::into)
        })
        .await
    }

    pub async fn click(&self, selector: &str) {
        let enabled = format!("{selector}:not(:disabled)");
        wait_until(&format!("{selector} to take a click"), async || {
            answer(async { self.client.find(Locator::Css(&enabled)).await?.click().await })
                .await
                .is_ok()
        })
        .await;
    }

    /// Types over what a field holds. A `\n` presses Enter.
    pub async fn fill(&self, selector: &str, text: &str) {
        self.see(&format!("{selector}:not(:disabled)")).await;
        let typing = async {
            let field = self.client.find(Locator::Css(selector)).await?;
            field.clear().await?;
            field.send_keys(&text.replace('\n', &fantoccini::key::Key::Enter)).await
        };
        answer(typing).await.unwrap();
    }

    pub async fn resize(&self, width: u32, height: u32) {
        self.desktop.xdotool(&format!("windowsize {} {width} {height}", self.x_id));
        wait_until("the new size", async || {
            self.script("return [innerWidth, innerHeight]", &[]).await == json!([width, height])
        })
        .await;
    }

    /// Saves the page alone as a PNG. The driver's own screenshot waits for the next repaint.
    pub fn screenshot(&self, path: &Path) {
        let path = std::path::absolute(path).unwrap();
        self.desktop.run("import", &["-window", &self.x_id, path.to_str().unwrap()]);
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if thread::panicking()
            && let Err(error) = self.desktop.screenshot(&self.desktop.path("logs/screen.png"))
        {
            eprintln!("Cannot take a screenshot: {error}");
        }
    }
}

/// The driver would wait for ever on a frozen page.
async fn answer<T>(request: impl Future<Output = T>) -> T {
    timeout(PATIENCE, request).await.expect("the window stopped answering")
}
