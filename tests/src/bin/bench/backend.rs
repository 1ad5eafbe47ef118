//! A price change through the gate, beside the same calls made straight to the backend.

use countersign_core::State;
use countersign_tests::backends::{StandIn, change};
use serde_json::{Value, json};

use crate::figures::{Timings, each_round, print_table};

pub async fn run() {
    measure(25, 200).await;
    measure(250, 50).await;
}

async fn measure(rows: usize, rounds: usize) {
    let (serve, shop) = StandIn::behind_gate(json!({"guardrails": {"max_items": rows}}), "").await;
    let (http, twin) = (reqwest::Client::new(), StandIn::start().await);
    let direct = async |route: &str, body: Value| {
        let response = http.post(format!("{}{route}", twin.url)).json(&body).send().await.unwrap();
        response.error_for_status().unwrap().bytes().await.unwrap();
    };
    let ids = Vec::from_iter((0..rows).map(|row| format!("product-{row}")));
    let [mut read, mut gated_read, mut described, mut staged, mut applied, mut approved] =
        <[Timings; 6]>::default();

    for round in each_round(rounds) {
        let search = json!({"ids": ids});
        read.time(direct("/read", json!({"operation": "search", "input": search}))).await;
        gated_read.time(serve.read_backend("shop.search", search)).await;

        let price = format!("{}.{:02}", 101 + round / 100, round % 100);
        let items = ids.iter().map(|id| json!({"id": id, "field": "price", "value": price}));
        let input = json!({"items": Value::from_iter(items)});
        let request = change("shop.price_update", input.clone());
        described
            .time(direct("/describe", json!({"operation": "price_update", "input": input})))
            .await;
        let action = staged.time(serve.agent.stage(&request)).await.unwrap().action;

        let canonical = serve.operator.detail(&action.id).await.unwrap().canonical;
        applied.time(direct("/apply", json!({"canonical": canonical, "mark": ""}))).await;
        assert_eq!(approved.time(serve.approve(&action)).await.action.state, State::Applied);
        assert_eq!(shop.value(&ids[rows - 1], "price"), price);
    }

    for (title, route, floor, what, gated) in [
        ("Read", "/read", &read, "fenced, and its ids stored", &gated_read),
        ("Stage", "/describe", &described, "described, checked and staged", &staged),
        (
            "Approve",
            "/apply",
            &applied,
            "described again, checked, applied and recorded",
            &approved,
        ),
    ] {
        let floor = (&*format!("the backend's own {route}"), floor);
        print_table(&format!("{title} {rows} prices at a backend"), &[floor, (what, gated)]);
    }
}
