//! The business systems that the gate reads and changes, and the limits on each.

use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

use countersign_core::guardrails::Guardrails;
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
    pub url: String,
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
            bearer: None,
            guardrails: usual(),
            provenance: on(),
            timeout_seconds: None,
        }
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(DEFAULT_TIMEOUT_SECONDS, u32::from).into())
    }

    pub fn check(&self) -> Result<(), String> {
        let name = &self.name;
        backend_call::check_backend_name(name)
            .map_err(|why| format!("the backend name {name:?} {why}"))?;
        check_url(&self.url).map_err(|why| format!("the url of the backend {name}: {why}"))?;
        let validated = self.guardrails.iter().try_for_each(Guardrails::validate);
        validated.map_err(|why| format!("the guardrails of the backend {name}: {why}"))
    }
}

fn on() -> bool {
    true
}

fn usual() -> Option<Guardrails> {
    Some(Guardrails::default())
}

fn is_usual(guardrails: &Option<Guardrails>) -> bool {
    *guardrails == usual()
}

fn write_guardrails<S: Serializer>(it: &Option<Guardrails>, to: S) -> Result<S::Ok, S::Error> {
    match it {
        Some(guardrails) => guardrails.serialize(to),
        None => to.serialize_bool(false),
    }
}

/// Not an untagged enum, which would lose the name and line of a misspelt limit.
fn read_guardrails<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Guardrails>, D::Error> {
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
