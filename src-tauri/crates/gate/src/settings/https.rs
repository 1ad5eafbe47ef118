//! Where callers reach a `serve` gate, and what encrypts the way there.

use std::path::{Path, PathBuf};

use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::Settings;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TlsSettings {
    /// The chain that the gate serves, in PEM.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<PathBuf>,
    /// A private authority, which invitations carry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub authority: Option<PathBuf>,
    /// The gate makes its own certificate, which invitations carry.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub self_signed: bool,
    /// The gate may speak plain HTTP beyond loopback, to a proxy on a private network.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ends_at_proxy: bool,
}

impl Settings {
    pub(crate) fn parsed_public_url(&self) -> Option<Url> {
        self.public_url.as_ref()?.parse().ok()
    }

    pub(super) fn check_https(&mut self, base: &Path) -> Result<(), String> {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "/-_.~".contains(it);
        let is_usable = |url: Url| {
            url.scheme() == "https"
                && url.path().chars().all(is_plain)
                && (url.username(), url.password()) == ("", None)
                && (url.query(), url.fragment()) == (None, None)
        };
        if self.public_url.is_some() && !self.parsed_public_url().is_some_and(is_usable) {
            return Err(
                "`public_url` must be https://HOST, with at most a port and a plain path".into()
            );
        }
        let Some(tls) = &mut self.tls else { return Ok(()) };
        if tls.certificate.is_some() != tls.key.is_some() {
            return Err("`tls` needs both `certificate` and `key`".into());
        }
        if [tls.key.is_some(), tls.self_signed, tls.ends_at_proxy].iter().filter(|it| **it).count()
            > 1
        {
            return Err(
                "`tls` takes only one of `certificate`, `self_signed` and `ends_at_proxy`".into()
            );
        }
        if (tls.self_signed || tls.ends_at_proxy) && self.public_url.is_none() {
            return Err("`self_signed` and `ends_at_proxy` need `public_url`".into());
        }
        // Links stay as they are: a renewal points them at new files.
        for file in [&mut tls.certificate, &mut tls.key, &mut tls.authority].into_iter().flatten() {
            *file = base.join(&*file);
        }
        Ok(())
    }
}
