//! Posts on the shop's blog, and messages to a channel. They go no further than its database.

use countersign_core::Json;
use countersign_core::backend::Item;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::SqliteConnection;

use super::plan::{Effect, Plan};
use super::{Error, Result, check_name};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Article {
    title: String,
    body: String,
    channel: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    channel: String,
    body: String,
}

#[derive(Serialize, sqlx::FromRow)]
pub struct Post {
    pub channel: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub body: String,
}

pub fn publish(Article { title, body, channel }: Article) -> Result<Plan> {
    let channel = channel.unwrap_or_else(|| "blog".into());
    Post { channel, title: Some(title), body }.plan("Publish a post on", "post")
}

pub fn send(Message { channel, body }: Message) -> Result<Plan> {
    Post { channel, title: None, body }.plan("Send a message to", "message")
}

impl Post {
    pub async fn all(db: &mut SqliteConnection) -> Result<Vec<Self>> {
        Ok(sqlx::query_as("SELECT * FROM posts ORDER BY number").fetch_all(db).await?)
    }

    fn plan(self, verb: &str, noun: &str) -> Result<Plan> {
        check_name("channel", &self.channel)?;
        let mut items = Vec::new();
        for (field, text) in [("title", self.title.as_deref()), ("body", Some(&self.body))] {
            let Some(text) = text else { continue };
            if text.trim().is_empty() {
                return Err(Error::invalid(format!("{field}: it cannot be empty")));
            }
            items.push(Item {
                target: format!("{noun}:{}", self.channel),
                field: field.into(),
                after: text.into(),
                new: true,
                value: Some(format!("/{field}")),
                ..Item::default()
            });
        }
        let mut post = Json::of(&self);
        post.set("author", "ACME");
        Ok(Plan {
            summary: format!("{verb} {}", self.channel),
            items,
            facts: Json::of(&json!({ "post": post })),
            spent: None,
            effect: Effect::Post(self),
        })
    }

    pub async fn save(&self, db: &mut SqliteConnection) -> Result<()> {
        let insert = sqlx::query("INSERT INTO posts (channel, title, body) VALUES ($1, $2, $3)");
        insert.bind(&self.channel).bind(&self.title).bind(&self.body).execute(db).await?;
        Ok(())
    }
}
