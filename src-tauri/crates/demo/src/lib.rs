//! The demo, in which scripted agents are ordinary API clients, and the ACME store that it changes.

pub mod acme;
mod code;
pub mod evals;
pub mod shop;

use std::path::Path;

use countersign_core::PublicKey;
use countersign_gate::Settings;
use serde::Deserialize;
use ts_rs::TS;

use crate::code::Workshop;
use crate::shop::Tour;

/// The speaker of the lines that introduce a step.
pub const GUIDE: &str = "guide";

#[derive(Clone, Copy, Default, Deserialize, TS, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Chapter {
    /// Prices, a refund, an order and a post, in a live store
    #[default]
    Store,
    /// Files, a patch, commands, a request and a mail, in a scratch project
    Code,
}

pub enum Story {
    Store(Tour),
    Code(Workshop),
}

/// A line of the story. It may quote the operator, and is not yet safe for a terminal.
pub struct Remark {
    pub speaker: &'static str,
    pub text: String,
}

impl Story {
    /// `signers` are the keys whose marks the store accepts: the operator's and the gate's.
    pub async fn prepare(
        chapter: Chapter,
        scratch: &Path,
        signers: [PublicKey; 2],
    ) -> anyhow::Result<Self> {
        Ok(match chapter {
            Chapter::Store => Self::Store(Tour::prepare(scratch, signers).await?),
            Chapter::Code => Self::Code(Workshop::prepare(scratch).await?),
        })
    }

    /// Adds all that the agents need.
    pub fn grant(&self, settings: &mut Settings) {
        match self {
            Self::Store(tour) => tour.grant(settings),
            Self::Code(workshop) => workshop.grant(settings),
        }
    }

    /// The rules that must be in force before it plays.
    pub fn policy(&self) -> &'static str {
        match self {
            Self::Store(_) => shop::POLICY,
            Self::Code(_) => code::POLICY,
        }
    }

    /// Returns once every action is settled. It calls `say` once when the opening actions all
    /// wait, and once after each outcome, by which time whatever follows from that waits too.
    pub async fn play(
        &self,
        gate_url: &str,
        say: impl Fn(Vec<Remark>) + Send + Sync,
    ) -> anyhow::Result<()> {
        match self {
            Self::Store(tour) => tour.play(gate_url, &say).await,
            Self::Code(workshop) => workshop.play(gate_url, say).await,
        }
    }
}
