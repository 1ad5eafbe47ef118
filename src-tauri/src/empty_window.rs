//! A window with nothing of Countersign in it: the floor of the benchmark's start, memory and scrolling.

use tauri::http::Response;
use tauri::{Context, WebviewUrl};

use crate::window;

const PAGE: &str = "<!doctype html><p>Empty</p>
    <script>requestAnimationFrame(() => setTimeout(() => performance.mark('word')))</script>";

pub fn run(context: Context) -> tauri::Result<()> {
    let page = Response::builder().header("Content-Type", "text/html").body(PAGE.as_bytes());
    let page = page.expect("the header is valid");
    let builder = tauri::Builder::default();
    let app =
        builder.register_uri_scheme_protocol("empty", move |_, _| page.clone()).build(context)?;
    let url = WebviewUrl::CustomProtocol("empty://localhost".parse().expect("it is a URL"));
    window::builder(app.handle(), url).build()?;
    app.run(|_, _| {});
    Ok(())
}
