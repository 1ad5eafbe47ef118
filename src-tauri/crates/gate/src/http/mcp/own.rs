//! Countersign's own tools: those that follow actions up, and those that stage a built-in kind.
//! None of them takes or makes a mark.

use std::sync::LazyLock;
use std::time::Duration;

use countersign_core::api::{Explanation, StageRequest};
use countersign_core::policy::Effect;
use countersign_core::{Json, State};
use serde::Deserialize;
use serde_json::json;

use super::caller::Caller;
use super::calls::{self, Call};
use super::tools::{self, Route, Tool};
use super::{object, outcome};
use crate::scope::Scope;
use crate::{Order, Query, Result};

/// Tools are `countersign_NAME`; a server named countersign has two underscores.
const PREFIX: &str = "countersign_";
const PAGE: u32 = 25;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Own {
    Outcome,
    List,
    Withdraw,
    Explain,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    does: Option<Own>,
    stages: Option<String>,
    definition: Json,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("own_tools.json"))
        .expect("the gate's own tools are well formed")
});

/// No hosted tool may go by such a name, whether or not the caller has the gate's tool.
pub fn is_reserved(name: &str) -> bool {
    name.strip_prefix(PREFIX).is_some_and(|name| ENTRIES.iter().any(|entry| entry.name == name))
}

pub fn tools(caller: &Caller) -> Vec<Tool> {
    let Ok(scope) = caller.gate().scope(&caller.agent) else { return Vec::new() };
    let tool = |entry: &Entry| {
        let mut definition = entry.definition.clone();
        let route = match &entry.stages {
            None => Route::Own(entry.does?),
            Some(kind) => {
                let description = definition.get("description")?.as_str()?;
                let description = format!("{description} {}", reach(&scope, kind)?);
                definition.set("description", Json::String(description));
                Route::Stage(kind.clone())
            }
        };
        Some(Tool { name: format!("{PREFIX}{}", entry.name), definition, route })
    };
    ENTRIES.iter().filter_map(tool).collect()
}

/// A sentence on what the agent can reach with `kind`, or `None` if it is nothing.
fn reach(scope: &Scope, kind: &str) -> Option<String> {
    scope.allow_kind(kind).ok()?;
    let listed = |what, names: Vec<String>| {
        (!names.is_empty()).then(|| format!("{what}: {}", names.join(", ")))
    };
    let settings = &scope.settings;
    match kind {
        "email.send" => settings.mail.as_ref().map(|mail| format!("Sender: {}", mail.from)),
        "http.request" => {
            listed("Endpoints", settings.endpoints.iter().map(|it| it.name.clone()).collect())
        }
        "command.run" if !scope.agent.commands => None,
        _ => listed(
            "Workspaces",
            scope.workspaces().iter().map(|it| it.display().to_string()).collect(),
        ),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Asked {
    id: String,
    wait_seconds: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Named {
    id: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    #[serde(default)]
    states: Vec<State>,
    after: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Trial {
    tool: String,
    arguments: Option<Json>,
}

impl Own {
    pub async fn run(self, call: &mut Call<'_>, args: &Json) -> Result<Json> {
        let (caller, agent) = (call.caller, &call.caller.agent);
        let gate = caller.gate();
        match self {
            Self::Outcome => {
                let Asked { id, wait_seconds } = args.decode()?;
                let patience =
                    wait_seconds.map_or(caller.hold, Duration::from_secs).min(caller.hold);
                let action = call.hold(gate.follow(agent, &id).await?, patience).await?;
                Ok(outcome::of(gate.reply(action).await?, false))
            }
            Self::Withdraw => {
                let Named { id } = args.decode()?;
                Ok(outcome::told(&gate.reply(gate.withdraw(agent, &id).await?).await?, false))
            }
            Self::List => {
                let Listing { states, after } = args.decode()?;
                let query = Query {
                    states,
                    after,
                    order: Order::LatestChange,
                    limit: PAGE,
                    ..Query::default()
                };
                let page = gate.list_own(agent, query).await?;
                let actions: Vec<_> = page
                    .actions
                    .into_iter()
                    .map(|action| {
                        json!({
                            "id": action.id,
                            "state": action.state,
                            "kind": action.kind,
                            "subject": action.headline.subject,
                            "reason": action.reason,
                            "updated_at": action.updated_at,
                        })
                    })
                    .collect();
                let page = json!({ "actions": actions, "next": page.next });
                Ok(outcome::text(&page.to_string(), false))
            }
            Self::Explain => {
                let explanation = explain(call, args.decode()?).await?;
                Ok(outcome::text(&Json::of(&explanation).to_string(), false))
            }
        }
    }
}

async fn explain(call: &Call<'_>, Trial { tool, arguments }: Trial) -> Result<Explanation> {
    let (caller, session) = (call.caller, call.session());
    let route = tools::find(caller, &tool).await.ok_or_else(|| calls::no_such_tool(&tool))?.route;
    let args = arguments.unwrap_or_else(|| object([]));
    let passes = match &route {
        // An error is a denial, which the explanation has more to say of.
        Route::Hosted { upstream, tool, .. } => {
            upstream.passes(tool, &args, session.clone()).await.unwrap_or(false)
        }
        _ => false,
    };
    let request = StageRequest { session, ..calls::request(route, args)? };
    let explanation = caller.gate().explain(&caller.agent, request).await?;
    if passes {
        let reason = "The tool only reads, so it runs at once.".to_owned();
        return Ok(Explanation { effect: Effect::Pass, rule: None, reason, ..explanation });
    }
    Ok(explanation)
}
