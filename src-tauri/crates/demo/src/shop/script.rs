//! The agents' behaviour: read, stage, and react to the outcome.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Context;
use countersign_client::Error;
use countersign_client::agent::Agent;
use countersign_core::api::StageRequest;
use countersign_core::backend::ReadRequest;
use countersign_core::{Action, Json, State, text};
use serde::Deserialize;
use serde_json::{Value, json};

use super::steps::{ENDING, Move, STEPS, Step, WATCHED, Work};
use super::{BACKEND, Guide, Tour};
use crate::acme::{Money, Shelf};
use crate::{GUIDE, Remark};

pub struct Script<'a> {
    pub tour: &'a Tour,
    pub agents: HashMap<&'static str, Agent>,
    pub say: &'a (dyn Fn(Vec<Remark>) + Send + Sync),
    /// Held back until the next card waits.
    pub unsaid: Vec<Remark>,
    pub carts: u32,
}

#[derive(Deserialize)]
struct Product {
    variants: Vec<Variant>,
}

#[derive(Deserialize)]
struct Variant {
    id: String,
    price: Money,
}

impl Script<'_> {
    pub async fn run(mut self) -> anyhow::Result<()> {
        for (number, step) in (1..).zip(&STEPS) {
            self.begin(Some(number), step);
            for next in step.moves {
                self.see_through(step, next).await?;
            }
        }
        self.begin(None, &ENDING);
        (self.say)(self.unsaid);
        Ok(())
    }

    fn begin(&mut self, number: Option<usize>, Step { title, shows, to_try, .. }: &Step) {
        let of = STEPS.len();
        let place = number.map(|number| format!("Step {number} of {of}. ")).unwrap_or_default();
        self.remark(GUIDE, format!("{place}{title}. {shows}"));
        let [title, shows, to_try] = [title, shows, to_try].map(|&text| text.to_owned());
        self.tour.guide.send_replace(Some(Guide {
            number,
            of,
            title,
            shows,
            to_try,
            refusal: None,
            card: None,
        }));
    }

    fn tell_viewer(&self, add: impl FnMut(&mut Guide)) {
        self.tour.guide.send_modify(|guide| guide.iter_mut().for_each(add));
    }

    fn remark(&mut self, speaker: &'static str, text: impl Into<String>) {
        self.unsaid.push(Remark { speaker, text: text.into() });
    }

    async fn see_through(&mut self, step: &Step, next: &Move) -> anyhow::Result<()> {
        let store = &self.tour.shop.store;
        let mut meanwhile = next.meanwhile;
        self.remark(step.agent, next.note);
        loop {
            let request = StageRequest {
                session: Some(step.session.into()),
                note: Some(next.note.into()),
                ..self.request(step, &next.work).await?
            };
            let mut before = store.shelves(&WATCHED, &[]).await?;
            let mut action = match self.agents[step.agent].stage(&request).await {
                Ok(reply) => reply.action,
                Err(Error::Refused { problem, .. }) => {
                    self.remark(step.agent, format!("The gate will not take it: {problem}"));
                    return Ok(());
                }
                Err(error) => return Err(error.into()),
            };
            if action.state == State::Staged {
                if let Some((id, price)) = meanwhile.take() {
                    store.set(id, "price", price).await?;
                    self.remark("colleague", format!("I have just set {id} to {price}."));
                    before = store.shelves(&WATCHED, &[]).await?;
                }
                self.tell_viewer(|guide| {
                    guide.card.get_or_insert(action.id.clone());
                });
                (self.say)(std::mem::take(&mut self.unsaid));
                action = self.agents[step.agent].get(&action.id, Duration::MAX).await?.action;
            }
            for change in changes(&store.shelves(&WATCHED, &before).await?) {
                self.remark("store", change);
            }
            self.react(step, &action);
            if !matches!(action.state, State::Stale | State::Expired) {
                return Ok(());
            }
        }
    }

    fn react(&mut self, step: &Step, Action { state, reason, args, .. }: &Action) {
        let text = match (state, reason) {
            (State::Applied, _) if args.is_some() => "Your version of it is applied.".into(),
            (State::Applied, _) => "That is applied.".into(),
            (State::Stale, _) => {
                "The store moved under me, so nothing ran. I read it again.".into()
            }
            (State::Expired, _) => "Nobody answered in time, so I ask again.".into(),
            (State::Discarded, Some(reason)) => {
                format!("You said “{reason}”, so I am dropping it.")
            }
            (State::Refused, Some(reason)) => {
                self.tell_viewer(|guide| guide.refusal = Some(text::plain(reason)));
                return self.remark("gate", format!("Refused. {reason}"));
            }
            (state, _) => format!("It ended as {state}, so I am dropping it."),
        };
        self.remark(step.agent, text);
    }

    async fn read(&self, step: &Step, operation: &str, input: Value) -> anyhow::Result<Json> {
        let (operation, input) = (operation.into(), Json::of(&input));
        let request = ReadRequest { operation, input, session: Some(step.session.into()) };
        Ok(self.agents[step.agent].read(BACKEND, &request).await?.facts)
    }

    async fn price(&self, step: &Step, id: &str) -> anyhow::Result<Money> {
        let Product { variants } =
            self.read(step, "get_product", json!({ "id": id })).await?.decode()?;
        let variant = variants.iter().find(|variant| variant.id == id);
        Ok(variant.with_context(|| format!("the store has no {id}"))?.price)
    }

    /// Makes the reads that the work rests on.
    async fn request(&mut self, step: &Step, work: &Work) -> anyhow::Result<StageRequest> {
        let (operation, input) = match *work {
            Work::Reprice(moves) => {
                let mut items = Vec::new();
                for (id, percent) in moves {
                    let price = self.price(step, id).await?.percent(100 + percent);
                    items.push(json!({ "id": id, "price": price }));
                }
                ("price_update", json!({ "items": items }))
            }
            Work::Refund { product, order, to } => {
                self.read(step, "get_product", json!({ "id": product })).await?;
                let facts = self.read(step, "get_order", json!({ "id": order })).await?;
                let mut input = json!({ "order": order, "amount": facts.get("total") });
                if let Some(to) = to {
                    input["to"] = to.into();
                }
                ("refund", input)
            }
            Work::Order(lines) => {
                self.carts += 1;
                let cart = format!("cart-{}", self.carts);
                for (id, quantity) in lines {
                    self.price(step, id).await?;
                    let line = json!({ "cart": cart, "id": id, "quantity": quantity });
                    self.read(step, "cart_set", line).await?;
                }
                let quoted = self.read(step, "quote", json!({ "cart": cart })).await?;
                ("checkout", json!({ "cart": cart, "quote": quoted.get("quote") }))
            }
            Work::Post { title, body } => ("publish_post", json!({ "title": title, "body": body })),
        };
        Ok(StageRequest::new(format!("{BACKEND}.{operation}"), Json::of(&input)))
    }
}

/// In words, read from the store itself, so that nobody need take the gate's word.
fn changes(shelves: &[Shelf]) -> Vec<String> {
    let mut lines = Vec::new();
    for Shelf { name, columns, rows } in shelves {
        for row in rows {
            lines.extend(row.new.then(|| format!("New among the {name}: {}", row.label)));
            lines.extend(columns.iter().zip(&row.values).filter_map(|(column, value)| {
                Some(format!("{} {column}: {} → {}", row.id, value.was.as_ref()?, value.now))
            }));
        }
    }
    lines
}
