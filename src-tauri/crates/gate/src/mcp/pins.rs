//! The definitions that a server had at first sight, or that the operator has accepted since.
//!
//! They are kept as the desktop's settings are: in the database, logged, and signed by the
//! operator's key. `serve` holds no such key, and signs with its own.

use std::collections::BTreeMap;

use countersign_core::api::StageRequest;
use countersign_core::audit::Record;
use countersign_core::{Action, Digest, Json, State};
use countersign_preview::kinds::mcp_call::{self, ACCEPT};
use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

use crate::store::{self, Actor};
use crate::{Code, Gate, OWN_AGENT, Query, Result, Source};

const PURPOSE: &str = "countersign tool pins";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pins {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    pub tools: BTreeMap<String, Json>,
}

impl Pins {
    pub fn read(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(|error| Code::Tampered.because(error))
    }

    /// With sorted keys, so that a diff shows only what has changed.
    pub fn to_text(&self) -> String {
        let mut sorted = self.clone();
        sorted.tools.values_mut().for_each(Json::sort_keys);
        serde_json::to_string_pretty(&sorted).expect("JSON serialises") + "\n"
    }

    /// What `changes` would replace.
    pub fn replaced_by(mut self, changes: &Self) -> Self {
        self.tools.retain(|name, _| changes.tools.contains_key(name));
        self.instructions.take_if(|_| changes.instructions.is_none());
        self
    }

    pub fn take_in(&mut self, changes: Self) {
        self.tools.extend(changes.tools);
        self.instructions = changes.instructions.or(self.instructions.take());
    }
}

impl Gate {
    /// `None` for a server that was never seen. Pins that fail their signature accept nothing.
    pub(crate) async fn pins(&self, server: &str) -> Result<Option<Pins>> {
        let key = match &self.0.source {
            Source::Signed(operator) => operator.public_key,
            Source::File(_) => self.info().public_key,
        };
        let last = store::settings::last(self.0.store.readers(), &document(server)).await?;
        let read = |(text, signature): (String, String)| {
            let is_genuine = key.verifies(PURPOSE, &self.pins_bound(server, &text), &signature);
            if is_genuine { Pins::read(&text) } else { Ok(Pins::default()) }
        };
        last.map(read).transpose()
    }

    pub(crate) async fn save_pins(&self, server: &str, pins: &Pins) -> Result<()> {
        let signer = match &self.0.source {
            Source::Signed(_) => self.0.settings_signer.get(),
            Source::File(_) => Some(&self.0.signer),
        };
        let signer = signer.ok_or_else(|| Code::Settings.because("no key can sign its tools"))?;
        let (name, text) = (document(server), pins.to_text());
        let signature = signer.key.sign(PURPOSE, &self.pins_bound(server, &text));
        let record = Record {
            digest: Some(Digest::of(&text)),
            detail: Some(server.to_owned()),
            ..Actor::Gate.did("pin_tools")
        };
        self.0.store.write(|tx| Box::pin(tx.save_document(record, name, text, signature))).await
    }

    /// Stages `changes` for the operator, in the place of any earlier ones. Gives the action's id.
    pub(super) async fn offer_changes(
        &self,
        server: &str,
        changes: &Pins,
    ) -> Result<Option<String>> {
        let (path, mut offer) = (mcp_call::accept_path(server), None);
        if *changes != Pins::default() {
            let args = Json::of(&serde_json::json!({"path": path, "content": changes.to_text()}));
            offer = Some(self.stage_acceptance(args).await?.id);
        }
        let states = vec![State::Staged, State::Stale];
        let earlier = Query { kinds: vec![ACCEPT.into()], states, ..Query::default() };
        for action in self.list(&earlier).await?.actions {
            if action.headline.subject == path && Some(&action.id) != offer.as_ref() {
                self.withdraw(OWN_AGENT, &action.id).await?;
            }
        }
        Ok(offer)
    }

    /// Boxed, because staging a call can lead here.
    fn stage_acceptance(&self, args: Json) -> BoxFuture<'_, Result<Action>> {
        Box::pin(self.stage(OWN_AGENT, StageRequest::new(ACCEPT, args), None))
    }

    fn pins_bound(&self, server: &str, text: &str) -> Vec<u8> {
        format!("{}\n{server}\n{text}", self.info().id).into_bytes()
    }
}

fn document(server: &str) -> String {
    format!("tools of {server}")
}
