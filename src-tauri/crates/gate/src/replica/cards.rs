//! One action in full: from the gate when it answers, else from the cards that were fetched ahead.

use std::sync::Arc;
use std::time::Duration;

use countersign_client::Error;
use countersign_core::Flag;
use countersign_core::api::Detail;
use countersign_core::audit::Entry;
use countersign_core::feed::Trail;
use countersign_core::policy::Considered;
use serde::{Deserialize, Serialize};
use tokio::time::{sleep, timeout};

use super::{CATCHING_UP, Replica, Result, Shared, problem, scrutiny};
use crate::{Code, blocking};

const MAX_CARDS: u32 = 1000;
const MAX_CARD_BYTES: usize = 16 * 1024 * 1024;
const MAX_TOTAL_BYTES: i64 = 256 * 1024 * 1024;
/// Between rounds, so that in a burst the rows come first.
const PAUSE: Duration = Duration::from_millis(250);

/// As the gate sent it. It is checked whenever it is read.
#[derive(Serialize, Deserialize)]
struct Card {
    detail: Detail,
    trail: Trail,
}

impl Replica {
    /// Fails as `tampered` unless all that a preview is derived from matches the action's hash.
    pub async fn detail(&self, id: &str) -> Result<Detail> {
        let (shared, listed) = (&self.shared, self.action(id).await?);
        if listed.purged {
            return Err(Code::Purged
                .because("this action has ended, and its payload was purged")
                .into());
        }
        let detail = match shared.ask(id, shared.reader.bare_detail(id)).await? {
            Source::Gate(detail) => detail,
            Source::Kept(card) => {
                let (mut action, overlaps) =
                    (listed.clone(), shared.cache.store().overlaps(id).await?);
                action.flags.extend((!overlaps.is_empty()).then_some(Flag::Overlap));
                Detail { action, overlaps, ..card.detail }
            }
        };
        Ok(blocking(move || scrutiny::detail(detail, &listed)).await?)
    }

    pub async fn timeline(&self, id: &str) -> Result<Vec<Entry>> {
        Ok(self.trail(id).await?.timeline)
    }

    pub async fn considered(&self, id: &str) -> Result<Vec<Considered>> {
        Ok(self.trail(id).await?.considered)
    }

    async fn trail(&self, id: &str) -> Result<Trail> {
        Ok(scrutiny::trail(match self.shared.ask(id, self.shared.reader.trail(id)).await? {
            Source::Gate(trail) => trail,
            Source::Kept(card) => card.trail,
        }))
    }
}

enum Source<T> {
    Gate(T),
    Kept(Box<Card>),
}

impl Shared {
    /// The gate comes first, since only it knows whether a target has moved.
    async fn ask<T>(
        &self,
        id: &str,
        request: impl Future<Output = countersign_client::Result<T>>,
    ) -> Result<Source<T>> {
        let obstacle = self.status.borrow().link.obstacle();
        if let Some(obstacle) = obstacle {
            let message = format!("{obstacle}, and this card was not saved for reading offline");
            return self.kept(id).await?.ok_or_else(|| problem(&obstacle.code, message));
        }
        let mut request = std::pin::pin!(request);
        let answer = match timeout(CATCHING_UP, &mut request).await {
            Ok(answer) => answer,
            Err(_) => match self.kept(id).await? {
                Some(kept) => return Ok(kept),
                None => request.await,
            },
        };
        match answer {
            Ok(answer) => Ok(Source::Gate(answer)),
            Err(error) if error.is_outage() => self.kept(id).await?.ok_or(scrutiny::problem(error)),
            Err(error) => Err(scrutiny::problem(error)),
        }
    }

    async fn kept<T>(&self, id: &str) -> Result<Option<Source<T>>> {
        let Some(text) = self.cache.card(id).await? else { return Ok(None) };
        // One that an older version wrote is as good as none.
        let card = blocking(move || Ok(serde_json::from_str(&text).ok())).await?;
        Ok(card.map(Source::Kept))
    }

    async fn fetch_cards(&self) -> Result<()> {
        let mut room = MAX_TOTAL_BYTES - self.cache.card_bytes().await?;
        for (id, version) in self.cache.without_cards(MAX_CARDS).await? {
            if room <= 0 || !self.is_live() {
                break;
            }
            if self.cache.version(&id).await? != Some(version) {
                continue;
            }
            let text = match tokio::try_join!(self.reader.bare_detail(&id), self.reader.trail(&id))
            {
                Ok((detail, trail)) => {
                    blocking(move || Ok(serde_json::to_string(&Card { detail, trail }).ok()))
                        .await?
                }
                // Asking again would get the same answer.
                Err(
                    Error::Refused { status: 404..=422, .. } | Error::NotAGate { status: 200, .. },
                ) => None,
                Err(error) => return Err(scrutiny::problem(error)),
            };
            let text = text.filter(|text| text.len() <= MAX_CARD_BYTES);
            room -= text.as_ref().map_or(0, |text| text.len() as i64);
            self.cache.keep_card(&id, version, text).await?;
        }
        Ok(self.cache.store().index_all().await?)
    }
}

/// Keeps the cards of waiting actions, one at a time, and the search index.
pub(super) async fn fetch_ahead(shared: Arc<Shared>) {
    let (mut progress, mut done) = (shared.progress.subscribe(), None);
    while progress.changed().await.is_ok() {
        sleep(PAUSE).await;
        let head = Some(progress.borrow_and_update().head);
        if head == done || !shared.is_live() {
            continue;
        }
        match shared.fetch_cards().await {
            Ok(()) => done = head.filter(|_| shared.is_live()),
            Err(problem) => tracing::debug!("cards were not fetched ahead: {problem}"),
        }
    }
}
