//! The business systems that the gate reads and changes, and the limits on each.

use std::fmt;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use countersign_backends::csv::{self, Layout};
use countersign_core::guardrails::Guardrails;
use countersign_core::text::without_errno;
use countersign_preview::kinds::backend_call;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Secret;
use super::services::check_url;

const DEFAULT_TIMEOUT_SECONDS: u32 = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BackendSettings {
    pub name: String,
    /// Empty if it is a `csv`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub url: String,
    /// A price or stock list, which the gate serves itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub csv: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Layout::is_empty")]
    pub layout: Layout,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bearer: Option<Secret>,
    /// `None` is written `false`.
    #[serde(default = "usual", skip_serializing_if = "is_usual")]
    #[serde(serialize_with = "write_guardrails", deserialize_with = "read_guardrails")]
    pub guardrails: Option<Guardrails>,
    /// Whether a change may touch only what its session has read.
    #[serde(default = "on", skip_serializing_if = "Clone::clone")]
    pub provenance: bool,
    /// How long it may take to answer one call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<NonZeroU32>,
}

impl BackendSettings {
    /// With the default guardrails, and provenance.
    pub fn new(name: impl Into<String>, url: impl Into<String>) -> Self {
        let (name, url) = (name.into(), url.into());
        Self {
            name,
            url,
            csv: None,
            layout: Layout::default(),
            bearer: None,
            guardrails: usual(),
            provenance: on(),
            timeout_seconds: None,
        }
    }

    /// The same backend at `address`, which is a URL or the path of a list.
    pub fn at(self, address: &str) -> Self {
        match !address.contains("://") && csv::is_list(Path::new(address)) {
            true => Self { url: String::new(), csv: Some(address.into()), ..self },
            false => Self { url: address.into(), csv: None, layout: Layout::default(), ..self },
        }
    }

    pub fn address(&self) -> String {
        self.csv.as_ref().map_or_else(|| self.url.clone(), |path| path.display().to_string())
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(DEFAULT_TIMEOUT_SECONDS, u32::from).into())
    }

    pub fn check(&self) -> Result<(), String> {
        let name = &self.name;
        backend_call::check_backend_name(name)
            .map_err(|why| format!("the backend name {name:?} {why}"))?;
        match (&self.csv, self.url.is_empty()) {
            (Some(_), false) | (None, true) => {
                return Err(format!("the backend {name} needs either `url` or `csv`"));
            }
            (Some(_), _) if self.bearer.is_some() => {
                return Err(format!("the backend {name} is a file, so it takes no `bearer`"));
            }
            (None, _) if !self.layout.is_empty() => {
                return Err(format!("the backend {name} has a `layout`, which only a `csv` takes"));
            }
            (Some(path), _) if !csv::is_list(path) => {
                let ends = csv::EXTENSIONS.join(", .");
                return Err(format!("the csv of the backend {name} must end in one of .{ends}"));
            }
            (Some(_), _) => (self.layout.check())
                .map_err(|why| format!("the layout of the backend {name}: {why}"))?,
            (None, _) => check_url(&self.url)
                .map_err(|why| format!("the url of the backend {name}: {why}"))?,
        }
        let validated = self.guardrails.iter().try_for_each(Guardrails::validate);
        validated.map_err(|why| format!("the guardrails of the backend {name}: {why}"))
    }

    /// Finds its list from `base`, unless one of `current` has it: it may be gone for now.
    pub(super) fn resolve(&mut self, base: &Path, current: &[Self]) -> Result<(), String> {
        let is_new = |file: &&mut PathBuf| current.iter().all(|it| it.csv.as_ref() != Some(file));
        if let Some(file) = self.csv.as_mut().filter(is_new) {
            let path = base.join(&*file);
            let unusable = |why: &str| format!("the list {} cannot be used: {why}", path.display());
            *file = path.canonicalize().map_err(|it| unusable(&without_errno(&it.to_string())))?;
            file.to_str().ok_or_else(|| unusable("its name is not UTF-8"))?;
        }
        Ok(())
    }
}

fn on() -> bool {
    true
}

pub(super) fn usual() -> Option<Guardrails> {
    Some(Guardrails::default())
}

pub(super) fn is_usual(guardrails: &Option<Guardrails>) -> bool {
    *guardrails == usual()
}

pub(super) fn write_guardrails<S: Serializer>(
    it: &Option<Guardrails>,
    to: S,
) -> Result<S::Ok, S::Error> {
    match it {
        Some(guardrails) => guardrails.serialize(to),
        None => to.serialize_bool(false),
    }
}

/// Not an untagged enum, which would lose the name and line of a misspelt limit.
pub(super) fn read_guardrails<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<Guardrails>, D::Error> {
    struct Written;

    impl<'de> Visitor<'de> for Written {
        type Value = Option<Guardrails>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("limits by name, or false")
        }

        fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Self::Value, E> {
            Ok(usual().filter(|_| is_on))
        }

        /// Every limit under the key was commented out.
        fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
            Ok(usual())
        }

        fn visit_map<A: MapAccess<'de>>(self, limits: A) -> Result<Self::Value, A::Error> {
            Guardrails::deserialize(MapAccessDeserializer::new(limits)).map(Some)
        }
    }

    from.deserialize_any(Written)
}
