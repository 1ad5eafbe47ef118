//! How an entry reaches the system's keyring.

/// The library's own store connects once in a process, and would never reach a keyring that starts
/// later or restarts. So each entry gets a session of its own.
#[cfg(all(unix, not(target_os = "macos")))]
pub fn entry(service: &str, account: &str) -> keyring::Result<keyring::Entry> {
    use keyring_core::api::CredentialStoreApi;

    let store = zbus_secret_service_keyring_store::Store::new();
    let store = store.map_err(|_| keyring::Error::NoDefaultStore)?;
    Ok(keyring::Entry { inner: store.build(service, account, None)? })
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub fn entry(service: &str, account: &str) -> keyring::Result<keyring::Entry> {
    keyring::Entry::new(service, account)
}
