//! The app with the ACME store as its backend, and an agent that reads before it writes.

use countersign_core::Json;
use countersign_core::api::StageRequest;
use countersign_demo::acme::Store;
use countersign_tests::backends::Acme;
use countersign_tests::desktop::{Desktop, Keyring, Theme, Window, hook};
use serde_json::{Value, json};

use crate::scene::Scene;

const SESSION: &str = "autumn-prices";
const POLICY: &str = "extends: default
rules:
  - {id: daily-cap, effect: deny, actions: ['*.checkout'], when: spend.today_with_cart > 300}
";

pub struct Shop {
    pub scene: Scene,
    pub store: Store,
}

pub fn change_row(target: &str) -> String {
    format!("{}[data-target='{target}']", hook("change-row"))
}

impl Shop {
    /// The store is there twice: as `acme`, and without guardrails or provenance as `bulk`.
    pub async fn new(theme: Theme) -> Self {
        let Acme { url, store } = Acme::with_products(260).await;
        let desktop = Desktop::start_with(vec![("ACME_TOKEN", Acme::TOKEN.into())]).await;
        let keyring = Keyring::start(&desktop).await;
        let window = Window::open_with(&desktop, &[], theme).await;
        let pasted = window.set_up().await;
        let bearer = json!({"env": "ACME_TOKEN"});
        let backends = json!([
            {"name": "acme", "url": url, "bearer": bearer},
            {"name": "bulk", "url": url, "bearer": bearer, "guardrails": false, "provenance": false},
        ]);
        window.adopt_backends(&desktop, backends).await;
        Self { scene: Scene { window, keyring, desktop, agent: pasted.agent(), pasted }, store }
    }

    /// At 300 a day.
    pub async fn cap_spending(&self) {
        self.scene.window.draft_policy(POLICY).await;
        self.scene.window.save_draft().await;
        self.scene.window.close_rules().await;
    }

    pub async fn read(&self, operation: &str, input: Value) {
        let call = json!({"operation": operation, "input": input, "session": SESSION});
        let answer = reqwest::Client::new()
            .post(format!("{}/v1/backends/acme/read", self.scene.pasted.url))
            .bearer_auth(&self.scene.pasted.token)
            .json(&call)
            .send()
            .await
            .unwrap();
        assert!(answer.status().is_success(), "{}", answer.text().await.unwrap());
    }

    /// Gives its id, whether it waits or is refused.
    pub async fn ask(&self, kind: &str, input: Value) -> String {
        let request = StageRequest {
            session: Some(SESSION.into()),
            ..StageRequest::new(kind, Json::of(&input))
        };
        self.scene.agent.stage(&request).await.unwrap().action.id
    }

    pub async fn reprice(&self, prices: &[(&str, &str)]) -> String {
        for (id, _) in prices {
            self.read("get_product", json!({"id": id})).await;
        }
        let items: Vec<_> =
            prices.iter().map(|(id, price)| json!({"id": id, "price": price})).collect();
        self.ask("acme.price_update", json!({"items": items})).await
    }

    pub async fn order(&self, cart: &str, lines: &[(&str, u32)]) -> String {
        for (id, quantity) in lines {
            self.read("get_product", json!({"id": id})).await;
            self.read("cart_set", json!({"cart": cart, "id": id, "quantity": quantity})).await;
        }
        self.read("quote", json!({"cart": cart})).await;
        self.ask("acme.checkout", json!({"cart": cart, "quote": format!("{cart}-q1")})).await
    }

    pub async fn price(&self, id: &str) -> String {
        self.store.get(id, "price").await.unwrap().unwrap()
    }

    pub async fn open_in_history(&self, id: &str) {
        self.scene.window.click(&hook("tab-history")).await;
        self.scene.window.select(id).await;
    }
}
