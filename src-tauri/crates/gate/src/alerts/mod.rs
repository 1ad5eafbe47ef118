//! Tells a webhook that actions have waited too long.
//!
//! An alert covers everything that waits when it is sent. The next needs a newer action to wait the
//! whole time again, so a burst is one message, and a steady stream one for each such period.

mod message;

use std::sync::Arc;
use std::time::Duration;

use countersign_client::system;
use countersign_client::transport::{self, root_cause};
use countersign_core::audit::Record;
use message::Message;
use secrecy::{ExposeSecret, SecretString};

use crate::settings::AlertSettings;
use crate::store::Actor;
use crate::store::alerts::Backlog;
use crate::{Code, Gate, Result, Setting, blocking};

const TICK: Duration = Duration::from_secs(1);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
/// After this, an attempt whose process has died is made again.
const CLAIM: Duration = Duration::from_secs(60);
/// With pauses that double from a second, about half an hour.
const MAX_ATTEMPTS: i64 = 12;

impl Gate {
    pub(crate) fn start_alerts(&self) {
        let (shared, mut settings) = (Arc::downgrade(&self.0), self.watch_settings());
        tokio::spawn(async move {
            while let Some(gate) = Gate::while_open(&shared) {
                if let Some(alert) = &gate.settings().alert
                    && let Err(error) = gate.alert_if_due(alert).await
                {
                    tracing::warn!("the gate could not check whether to alert: {error}");
                }
                drop(gate);
                tokio::time::sleep(TICK).await;
                let _ = settings.wait_for(|settings| settings.alert.is_some()).await.map(drop);
            }
        });
    }

    async fn alert_if_due(&self, alert: &AlertSettings) -> Result<()> {
        let (store, now) = (&self.0.store, system::now());
        let Some(due) = store.due_alert(now, now.minus(alert.after())).await? else {
            return Ok(());
        };
        let Some(backlog) = store.backlog(now).await? else { return Ok(()) };
        // A clean stop waits for the record of what was sent, or the next start would repeat it.
        let _sending = self.0.deciding.read().await;
        if !store.claim_alert(due, system::now().plus(CLAIM)).await? {
            return Ok(());
        }
        let Err(error) = self.send_alert(alert, &backlog).await else {
            return store.end_alert(&backlog, Actor::Gate.did("send_alert")).await;
        };
        tracing::warn!("the alert was not sent: {error}");
        if due.attempts + 1 < MAX_ATTEMPTS {
            let pause = Duration::from_secs(1 << due.attempts);
            return store.retry_alert(system::now().plus(pause)).await;
        }
        let record = Record { detail: Some(error.to_string()), ..Actor::Gate.did("give_up_alert") };
        store.end_alert(&backlog, record).await
    }

    /// No error quotes the URL or the answer, which could repeat it.
    async fn send_alert(&self, alert: &AlertSettings, backlog: &Backlog) -> Result<()> {
        let (home, url) = (self.0.home.clone(), alert.url.clone());
        let mut request = blocking(move || {
            let url = match url {
                Setting::Text(url) => SecretString::from(url),
                Setting::Secret(url) => url.read(&home).map_err(|it| Code::Settings.because(it))?,
            };
            let url = transport::parse_url(url.expose_secret().trim())
                .map_err(|why| Code::Settings.because(format!("its url: {why}")))?;
            let client =
                transport::client(&url).map_err(|it| Code::Settings.because(root_cause(&it)))?;
            Ok(client.post(url).timeout(ANSWER_TIMEOUT))
        })
        .await?;
        if let Some(bearer) = self.secret(alert.bearer.clone()).await? {
            request = request.bearer_auth(bearer.expose_secret().trim());
        }
        let gate = &self.info().id;
        let name = alert.name.as_ref().unwrap_or(gate);
        let message = Message { gate, name, backlog, now: system::now() };
        match message.write(alert.format, request).send().await.map(|answer| answer.status()) {
            Ok(status) if status.is_success() => Ok(()),
            Ok(status) => Err(Code::TargetUnreachable.because(format!("it answered {status}"))),
            Err(error) => Err(Code::TargetUnreachable.because(root_cause(&error.without_url()))),
        }
    }
}
