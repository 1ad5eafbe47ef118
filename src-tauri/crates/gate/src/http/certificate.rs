//! The certificate that a gate serves: the administrator's files, or one of its own making.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign_client::home::{self, Home};
use countersign_client::transport::{tls_server, without_bom};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::TlsAcceptor;

use crate::{Code, Error, Result, Settings};

const PEM_END: &str = "-----END CERTIFICATE-----";

pub struct Certificate {
    /// The chain, then the key.
    files: [PathBuf; 2],
    /// What they held when they were last read.
    read: [Vec<u8>; 2],
    pub acceptor: TlsAcceptor,
}

impl Certificate {
    /// `None` if the gate itself speaks plain HTTP.
    pub fn load(settings: &Settings, home: &Home) -> Result<Option<Self>> {
        let tls = settings.tls.clone().unwrap_or_default();
        let files = match tls.certificate.zip(tls.key) {
            Some(files) => files.into(),
            None if tls.self_signed => self_signed(settings, home)?,
            None => return Ok(None),
        };
        let read = [read(&files[0])?, read(&files[1])?];
        Ok(Some(Self { acceptor: acceptor(&files, &read)?, files, read }))
    }

    /// Takes up renewed files. A pair that does not fit, as it is halfway through, changes nothing.
    pub async fn follow(&mut self) {
        let [chain, key] = self.files.each_ref().map(tokio::fs::read);
        let now = [chain.await.unwrap_or_default(), key.await.unwrap_or_default()];
        if now == self.read {
            return;
        }
        match acceptor(&self.files, &now) {
            Ok(acceptor) => {
                tracing::info!("the certificate in {} is served", self.files[0].display());
                self.acceptor = acceptor;
            }
            Err(error) => tracing::error!("the last good certificate is still served: {error}"),
        }
        self.read = now;
    }
}

/// What an invitation carries. Only certificates are taken from the file, which may hold a key too.
pub fn authority(settings: &Settings, home: &Home) -> Result<Option<String>> {
    let tls = settings.tls.clone().unwrap_or_default();
    let own = tls.self_signed.then(|| own_file(settings, home, "crt"));
    let Some(path) = tls.authority.or(own) else { return Ok(None) };
    let text = String::from_utf8_lossy(&read(&path)?).into_owned();
    let blocks = text.match_indices("-----BEGIN CERTIFICATE-----").filter_map(|(start, _)| {
        Some(format!("{}{PEM_END}\n", text[start..].split_once(PEM_END)?.0))
    });
    let pem: String = blocks.collect();
    chain(&path, pem.as_bytes()).map(|_| Some(pem))
}

fn acceptor(
    [chain_file, key_file]: &[PathBuf; 2],
    [pem, key]: &[Vec<u8>; 2],
) -> Result<TlsAcceptor> {
    let key = PrivateKeyDer::from_pem_slice(without_bom(key))
        .map_err(|_| unusable(key_file, "it holds no unencrypted private key in PEM"))?;
    let config = tls_server().with_single_cert(chain(chain_file, pem)?, key).map_err(|error| {
        unusable(chain_file, format!("it does not go with {} ({error})", key_file.display()))
    })?;
    Ok(Arc::new(config).into())
}

fn chain(path: &Path, pem: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(without_bom(pem)).collect();
    let chain = chain.ok().filter(|chain| !chain.is_empty());
    chain.ok_or_else(|| unusable(path, "it holds no certificate in PEM"))
}

/// Made once for each host name. It does not expire, as those who trust it have pinned it.
fn self_signed(settings: &Settings, home: &Home) -> Result<[PathBuf; 2]> {
    let [chain, key] = ["crt", "key"].map(|ending| own_file(settings, home, ending));
    if !chain.exists() {
        let made = rcgen::generate_simple_self_signed([host(settings)])
            .map_err(|error| unusable(&chain, error))?;
        home.create().map_err(Error::own_file(home.path()))?;
        for (path, pem) in [(&key, made.signing_key.serialize_pem()), (&chain, made.cert.pem())] {
            home::write_private(path, pem.as_bytes()).map_err(Error::own_file(path))?;
        }
    }
    Ok([chain, key])
}

/// The prefix keeps a host named `gate` from taking the file of the signing key.
fn own_file(settings: &Settings, home: &Home, ending: &str) -> PathBuf {
    home.path().join(format!("tls-{}.{ending}", host(settings).replace(':', "_")))
}

fn host(settings: &Settings) -> String {
    let url = settings.parsed_public_url();
    url.as_ref().and_then(|url| url.host_str()).unwrap_or_default().replace(['[', ']'], "")
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| unusable(path, error))
}

fn unusable(path: &Path, cause: impl Display) -> Error {
    Code::Settings.because(format!("{} cannot be used for TLS: {cause}", path.display()))
}
