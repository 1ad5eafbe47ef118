//! The ACME store with its well-known products, served over HTTP from this process.

use countersign_backends::Trust;
use countersign_demo::acme::{self, Options, Store};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::serve::Serve;

pub struct Acme {
    pub url: String,
    pub store: Store,
}

impl Acme {
    /// Its bearer token, which every gate of [`Serve::with_backend`] has in `ACME_TOKEN`.
    pub const TOKEN: &str = "token-of-acme";

    /// It serves until the test ends.
    pub async fn start() -> Self {
        Self::with_products(0).await
    }

    /// With that many generated ones besides, from `P0001`.
    pub async fn with_products(products: u32) -> Self {
        let store = Store::in_memory(Options { products, ..Options::default() }).await.unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let trust = Trust::default().bearer(Self::TOKEN);
        tokio::spawn(acme::serve(store.clone(), listener, trust, std::future::pending()));
        Self { url, store }
    }

    /// A gate that knows a new store as `acme`, with `settings` added to that entry.
    pub async fn behind_gate(mut settings: Value, policy: &str) -> (Serve, Self) {
        let acme = Self::start().await;
        (settings["name"], settings["url"]) = ("acme".into(), acme.url.clone().into());
        settings["bearer"] = json!({"env": "ACME_TOKEN"});
        (Serve::with_backend(settings, policy).await, acme)
    }

    pub async fn price(&self, id: &str) -> String {
        self.store.get(id, "price").await.unwrap().unwrap()
    }
}
