//! Posts each settled outcome to its agent's callback endpoint, at least once.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use countersign_client::system;
use countersign_client::transport::{self, root_cause};
use countersign_core::audit::Record;
use countersign_core::callback;
use futures_util::future::try_join_all;
use reqwest::{Client, Url, header};
use secrecy::{ExposeSecret, SecretString};
use tokio::task::JoinHandle;

use crate::store::callbacks::{self, Due};
use crate::store::{Actor, actions};
use crate::{Code, EndpointSettings, Gate, Result, blocking};

const TICK: Duration = Duration::from_secs(1);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
const AT_ONCE: u32 = 16;
const LONGEST_PAUSE_SECONDS: u64 = 3600;
/// With pauses that double from a second to an hour, about three days.
const MAX_ATTEMPTS: u32 = 84;

struct Receiver {
    client: Client,
    url: Url,
    bearer: Option<SecretString>,
}

impl Gate {
    /// Each agent has a task of its own, so that a slow endpoint holds up no other.
    pub(crate) fn start_callbacks(&self) {
        let (shared, mut heads) = (Arc::downgrade(&self.0), self.0.store.heads());
        let mut changes = self.watch_settings();
        tokio::spawn(async move {
            let mut tasks: HashMap<String, JoinHandle<()>> = HashMap::new();
            while let Some(gate) = Gate::while_open(&shared) {
                tasks.retain(|_, task| !task.is_finished());
                let settings = changes.borrow_and_update().clone();
                let is_wanted = settings.agents.iter().any(|it| it.callback.is_some());
                for agent in
                    settings.agents.iter().filter(|it| it.callback.is_some() && gate.leads())
                {
                    let post = || tokio::spawn(gate.clone().post_all_due(agent.name.clone()));
                    tasks.entry(agent.name.clone()).or_insert_with(post);
                }
                drop(gate);
                tokio::select! {
                    () = tokio::time::sleep(TICK), if is_wanted => {}
                    _ = changes.changed() => {}
                    _ = heads.changed(), if !tasks.is_empty() => {}
                }
            }
        });
    }

    async fn post_all_due(self, agent: String) {
        let posted = async {
            while self.leads()
                && let Some(endpoint) = self.settings().callback_of(&agent)
            {
                let due =
                    callbacks::due(self.0.store.readers(), &agent, system::now(), AT_ONCE).await?;
                if due.is_empty() {
                    break;
                }
                let receiver = self.receiver(endpoint).await;
                try_join_all(due.iter().map(|due| self.attempt(due, &receiver))).await?;
            }
            Result::<()>::Ok(())
        };
        if let Err(error) = posted.await {
            tracing::warn!("outcomes were not posted for {agent}: {error}");
        }
    }

    async fn receiver(&self, endpoint: &EndpointSettings) -> Result<Receiver> {
        let url = transport::parse_url(&endpoint.url).map_err(|why| Code::Settings.because(why))?;
        let bearer = self.secret(endpoint.bearer.clone()).await?;
        blocking(move || {
            let client =
                transport::client(&url).map_err(|it| Code::Settings.because(root_cause(&it)))?;
            Ok(Receiver { client, url, bearer })
        })
        .await
    }

    async fn attempt(&self, due: &Due, receiver: &Result<Receiver>) -> Result<()> {
        let store = &self.0.store;
        let Err(error) = self.post(&due.action, receiver).await else {
            return store.after_attempt(due, None).await;
        };
        tracing::warn!("the outcome of {} was not posted: {error}", due.action);
        if due.attempts + 1 < MAX_ATTEMPTS {
            let pause = 2u64.saturating_pow(due.attempts).min(LONGEST_PAUSE_SECONDS);
            return store
                .after_attempt(due, Some(system::now().plus(Duration::from_secs(pause))))
                .await;
        }
        let record =
            actions::about(&self.action(&due.action).await?, Actor::Gate.did("give_up_callback"));
        store.log(Record { detail: Some(error.to_string()), ..record }).await?;
        store.after_attempt(due, None).await
    }

    async fn post(&self, id: &str, receiver: &Result<Receiver>) -> Result<()> {
        let Receiver { client, url, bearer } = receiver.as_ref().map_err(Clone::clone)?;
        let reply = self.reply(self.action(id).await?).await?;
        let body = serde_json::to_string(&reply).expect("a reply serialises");
        let signature = callback::sign(
            &self.0.signer.key,
            &self.info().id,
            &reply.action,
            &body,
            system::now(),
        );
        let mut request = client
            .post(url.clone())
            .header(header::CONTENT_TYPE, "application/json")
            .header("Countersign-Signature", signature)
            .header("Idempotency-Key", format!("{id}:{}", reply.action.state))
            .timeout(ANSWER_TIMEOUT);
        if let Some(bearer) = bearer {
            request = request.bearer_auth(bearer.expose_secret().trim());
        }
        match request.body(body).send().await.map(|response| response.status()) {
            Ok(status) if status.is_success() => Ok(()),
            Ok(status) => Err(Code::TargetUnreachable.because(format!("it answered {status}"))),
            Err(error) => Err(Code::TargetUnreachable.because(root_cause(&error))),
        }
    }
}
