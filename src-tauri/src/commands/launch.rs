//! Start-up: the key, the gate and the demo.

use countersign_demo::Chapter;
use tauri::State;

use crate::demo::{Demo, DemoView};
use crate::desktop::{Desktop, Launch};
use crate::problem::{Result, problem};

#[tauri::command]
pub async fn launch(desktop: State<'_, Desktop>) -> Result<Launch> {
    Ok(desktop.launch().await)
}

#[tauri::command]
pub async fn retry_launch(desktop: State<'_, Desktop>) -> Result<Launch> {
    Ok(desktop.retry().await)
}

/// With no passphrase, the key goes in the system keyring.
#[tauri::command]
pub async fn create_key(desktop: State<'_, Desktop>, passphrase: Option<String>) -> Result<Launch> {
    desktop
        .launch_with_key(|keystore, name| match passphrase {
            Some(passphrase) => keystore.create_in_file(name, passphrase.into()),
            None => keystore.create_in_keyring(name),
        })
        .await
}

#[tauri::command]
pub async fn replace_key(
    desktop: State<'_, Desktop>,
    passphrase: Option<String>,
) -> Result<Launch> {
    desktop.launch_with_key(|keystore, _| keystore.replace_lost(passphrase.map(Into::into))).await
}

#[tauri::command]
pub async fn unlock(desktop: State<'_, Desktop>, passphrase: String) -> Result<Launch> {
    desktop.launch_with_key(|keystore, name| keystore.unlock(name, passphrase.into())).await
}

#[tauri::command]
pub async fn demo_story(desktop: State<'_, Desktop>) -> Result<DemoView> {
    demo(&desktop)?.view().await
}

#[tauri::command]
pub async fn reset_demo(desktop: State<'_, Desktop>, chapter: Chapter) -> Result<Launch> {
    demo(&desktop)?.choose(chapter);
    Ok(desktop.restart().await)
}

fn demo(desktop: &Desktop) -> Result<&Demo> {
    desktop.demo.as_ref().ok_or_else(|| problem("demo", "this is not the demo"))
}
