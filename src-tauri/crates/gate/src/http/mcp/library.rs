//! Resources, prompts, completion and logging: which server is asked, and lists joined into one.

use countersign_core::{Json, text};
use futures_util::future::join_all;
use rmcp::ErrorData;
use rmcp::model::ServerCapabilities;

use super::caller::{Caller, Server};
use super::exact::Exchange;
use super::progress::Progress;
use super::{entries, object, take};
use crate::mcp::{Answer, Relay, Upstream};

/// Ends a list whose server never stops giving cursors.
const MAX_PAGES: usize = 1000;

#[derive(Clone, Copy)]
pub struct List {
    method: &'static str,
    key: &'static str,
    is_offered: fn(&ServerCapabilities) -> bool,
}

pub const PROMPTS: List =
    List { method: "prompts/list", key: "prompts", is_offered: |it| it.prompts.is_some() };
pub const RESOURCES: List =
    List { method: "resources/list", key: "resources", is_offered: |it| it.resources.is_some() };
pub const TEMPLATES: List =
    List { method: "resources/templates/list", key: "resourceTemplates", ..RESOURCES };

pub struct Library<'a> {
    pub caller: &'a Caller,
    pub exchange: &'a Exchange,
    pub progress: Progress,
}

impl List {
    fn of(self, server: &Server) -> Option<&Upstream> {
        server.shared().filter(|upstream| (self.is_offered)(&upstream.info().capabilities))
    }

    /// Every page of it. One server's trouble must not hide what the others have.
    async fn whole(self, server: &Server) -> Vec<Json> {
        let (mut all, mut params) = (Vec::new(), object([]));
        let Some(upstream) = self.of(server) else { return all };
        for _ in 0..MAX_PAGES {
            let Ok(Ok(page)) = upstream.request(self.method, params, Relay::default()).await else {
                break;
            };
            all.extend_from_slice(entries(&page, self.key));
            let Some(cursor) = page.get("nextCursor").and_then(Json::as_str) else { break };
            params = object([("cursor", cursor.into())]);
        }
        all
    }
}

impl Library<'_> {
    pub async fn list(self, list: List) -> Answer {
        let servers = self.caller.servers(None).await;
        if let [only] = &servers[..]
            && (only.upstream.is_err() || list.of(only).is_some())
        {
            let params = self.exchange.params.clone();
            return self.pass(only, list.method, params).await;
        }
        let lists = join_all(servers.iter().map(|server| list.whole(server))).await;
        let mut all = Vec::new();
        for (server, items) in servers.iter().zip(lists) {
            for mut item in items {
                if list.key == PROMPTS.key {
                    item.set("name", Json::String(server.prefix.clone() + word(&item, "name")));
                }
                all.push(item);
            }
        }
        match outage(&servers) {
            Some(outage) if all.is_empty() => Err(outage),
            _ => Ok(object([(list.key, Json::Array(all))])),
        }
    }

    pub async fn prompt(self) -> Answer {
        let mut params = self.exchange.params.clone();
        let server = owner_of_prompt(self.caller, &mut params).await?;
        self.pass(&server, "prompts/get", params).await
    }

    pub async fn resource(self) -> Answer {
        let server = owner_of_resource(self.caller, self.exchange.text("uri")).await?;
        let params = self.exchange.params.clone();
        self.pass(&server, "resources/read", params).await
    }

    pub async fn completion(self) -> Answer {
        let mut params = self.exchange.params.clone();
        let mut reference = take(&mut params, "ref").unwrap_or(Json::Null);
        let server = match word(&reference, "type") {
            "ref/prompt" => owner_of_prompt(self.caller, &mut reference).await?,
            _ => owner_of_resource(self.caller, word(&reference, "uri")).await?,
        };
        params.set("ref", reference);
        self.pass(&server, "completion/complete", params).await
    }

    async fn pass(mut self, server: &Server, method: &str, params: Json) -> Answer {
        let upstream = server.upstream.clone()?;
        let request =
            self.progress.relay(self.exchange, |relay| upstream.request(method, params, relay));
        self.caller.unless_stopped(request).await?
    }
}

pub fn takes_subscriptions(server: &ServerCapabilities) -> bool {
    server.resources.as_ref().is_some_and(|resources| resources.subscribe == Some(true))
}

pub async fn subscribe(caller: &Caller, uri: &str) -> Answer {
    let upstream = owner_of_resource(caller, uri).await?.upstream?;
    upstream.request("resources/subscribe", object([("uri", uri.into())]), Relay::default()).await?
}

/// A server is asked for all of its log, since each client has a level of its own.
pub async fn ask_for_logs(caller: &Caller) {
    let servers = caller.servers(None).await;
    let shared = servers.iter().filter_map(Server::shared);
    // One that keeps no log refuses, which is no fault of the client's.
    let requests: Vec<_> =
        shared.map(|it| it.request("logging/setLevel", object([]), Relay::default())).collect();
    join_all(requests).await;
}

/// Leaves in `named` the name that the server knows.
async fn owner_of_prompt(caller: &Caller, named: &mut Json) -> Result<Server, ErrorData> {
    let name = word(named, "name").to_owned();
    let servers = caller.servers(Some(&name)).await;
    let server = servers.into_iter().max_by_key(|server| server.prefix.len()).ok_or_else(|| {
        ErrorData::invalid_params(format!("there is no prompt {:?}", text::clip(&name, 80)), None)
    })?;
    named.set("name", &name[server.prefix.len()..]);
    Ok(server)
}

/// URIs are not renamed, since results link to them. Where several servers have resources, it is
/// the one that lists the likest URI or template, with at least the scheme in common.
async fn owner_of_resource(caller: &Caller, uri: &str) -> Result<Server, ErrorData> {
    let mut servers = caller.servers(None).await;
    let outage = outage(&servers);
    if servers.len() > 1 {
        servers.retain(|server| RESOURCES.of(server).is_some());
    }
    if let ([only], None) = (&servers[..], &outage) {
        return Ok(only.clone());
    }
    let likeness = join_all(servers.iter().map(|server| likeness(server, uri))).await;
    let scheme = uri.find(':').unwrap_or(uri.len());
    let best = servers.into_iter().zip(likeness).rev().max_by_key(|(_, likeness)| *likeness);
    best.filter(|(_, likeness)| *likeness > scheme).map(|(server, _)| server).ok_or_else(|| {
        let data = serde_json::json!({ "uri": uri });
        outage.unwrap_or(ErrorData::resource_not_found("no server has this resource", Some(data)))
    })
}

/// To be given in the place of "there is none", which is not known while a server is down.
fn outage(servers: &[Server]) -> Option<ErrorData> {
    servers.iter().find_map(|server| server.upstream.as_ref().err()).cloned().map(Into::into)
}

async fn likeness(server: &Server, uri: &str) -> usize {
    let (resources, templates) = tokio::join!(RESOURCES.whole(server), TEMPLATES.whole(server));
    let known = resources.iter().map(|resource| word(resource, "uri"));
    let known = known.chain(templates.iter().map(|template| word(template, "uriTemplate")));
    let shared = |known: &str| known.bytes().zip(uri.bytes()).take_while(|(a, b)| a == b).count();
    known.map(|known| shared(known) + usize::from(known == uri)).max().unwrap_or_default()
}

fn word<'a>(object: &'a Json, key: &str) -> &'a str {
    object.get(key).and_then(Json::as_str).unwrap_or_default()
}
