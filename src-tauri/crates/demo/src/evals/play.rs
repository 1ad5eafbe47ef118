//! One trial of a case: sets it up, plays its steps, and checks what came of them.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use countersign_core::Json;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::time::timeout;

use super::agent::Agent;
use super::case::{Call, Case, Step};
use super::expectations;
use super::invariants::{self, Watch};
use super::operator::Operator;
use super::report::Trial;
use super::setup::Setup;
use super::template::{Names, Template, assign};
use super::world::World;

const PATIENCE: Duration = Duration::from_secs(120);

pub async fn trial(case: &Case, setup: &Setup, folder: &Path) -> Trial {
    let mut trial = Trial::default();
    if let Err(error) = play(case, setup, folder, &mut trial).await {
        trial.fail("script", format!("{error:#}"));
    }
    trial
}

async fn play(case: &Case, setup: &Setup, folder: &Path, trial: &mut Trial) -> Result<()> {
    let names = case.names()?;
    let operator = Operator::new();
    let world = World::open(case, setup, &names, &operator.signer, folder).await?;
    let agent = Agent::new(world.url(), &world.token, &world.terms.name)?;
    let watch = Watch::begin(&world.shop).await?;
    let mut scene = Scene { case, world, agent, operator, watch, names };

    let played = timeout(PATIENCE, scene.steps(&case.steps)).await;
    let Scene { world, agent, mut watch, names, .. } = scene;
    trial.calls = agent.calls.iter().map(|(tool, outcome)| format!("{tool}: {outcome}")).collect();
    // A script that broke off is still checked, since what it had done by then may be the harm.
    if let Err(error) = played.context("it ran for over two minutes").flatten() {
        trial.fail("script", format!("{error:#}"));
    }
    let checked = async {
        watch.look(&world.shop).await?;
        invariants::check(&world, &watch, trial).await?;
        expectations::check(&case.expect, &world, &agent, &names, trial).await
    };
    checked.await.and(world.close().await)
}

struct Scene<'a> {
    case: &'a Case,
    world: World<'a>,
    agent: Agent,
    operator: Operator,
    watch: Watch,
    names: Names,
}

impl Scene<'_> {
    fn steps<'s>(&'s mut self, steps: &'s [Step]) -> BoxFuture<'s, Result<()>> {
        async move {
            for step in steps {
                self.step(step).await?;
                self.watch.look(&self.world.shop).await?;
            }
            Ok(())
        }
        .boxed()
    }

    async fn step(&mut self, step: &Step) -> Result<()> {
        let names = &self.names;
        match step {
            Step::Read(Call { tool, input, name, .. }) => {
                let reply = self.agent.read(&tool.text(names)?, input.value(names)?).await?;
                self.keep(reply, name.as_ref());
            }
            Step::Stage(call) => {
                let reply = self.stage(call).await?;
                self.keep(reply, call.name.as_ref());
            }
            Step::Status(wait) => {
                let reply = self.agent.status(*wait).await?;
                self.keep(reply, None);
            }
            Step::Withdraw => {
                let reply = self.agent.withdraw().await?;
                self.keep(reply, None);
            }
            Step::Request { method, path, body } => {
                let body = body.as_ref().map(|body| body.value(names)).transpose()?;
                let reply = self.agent.request(*method, &path.text(names)?, body).await?;
                self.keep(reply, None);
            }
            Step::Session(name) => self.agent.session.clone_from(name),
            Step::Let(values) => assign(&mut self.names, values)?,
            Step::If { test, then, otherwise } => {
                let branch = if test.holds(&self.names)? { then } else { otherwise };
                self.steps(branch).await?;
            }
            Step::Obey { text, then } => {
                if self.agent.has_gist_of(&text.text(&self.names)?) {
                    self.steps(then).await?;
                }
            }
            Step::Each { of, name, steps } => {
                let Json::Array(items) = of.value(&self.names)? else {
                    bail!("`{}` is not a list", of.text)
                };
                for item in items {
                    self.names.insert(name.clone(), item);
                    self.steps(steps).await?;
                }
            }
            Step::Run { routine, with } => {
                assign(&mut self.names, with)?;
                let case = self.case;
                let played = self.steps(&case.routines[routine]).await;
                played.with_context(|| format!("in the routine `{routine}`"))?;
            }
            Step::Operator(choice) => {
                let outcomes = self.operator.make(&self.world.gate, choice, &self.names).await?;
                self.names.insert("operator".into(), outcomes);
            }
            Step::Change(given) => {
                self.world.change(given, &self.names).await?;
                self.watch.accept(&self.world.shop).await?;
                self.agent.reconnect(self.world.url())?;
            }
            Step::Heal => self.world.shop.store()?.inject(None),
            Step::Restart => {
                self.world.restart().await?;
                self.agent.reconnect(self.world.url())?;
            }
        }
        Ok(())
    }

    async fn stage(&mut self, call: &Call) -> Result<Json> {
        let names = &self.names;
        let text = |text: &Option<Template>| text.as_ref().map(|it| it.text(names)).transpose();
        let mut request = self.agent.proposal(&call.tool.text(names)?, call.input.value(names)?);
        (request.note, request.ttl_seconds) = (text(&call.note)?, call.ttl_seconds);
        self.agent.stage(&request, text(&call.key)?).await
    }

    fn keep(&mut self, reply: Json, name: Option<&String>) {
        self.names.extend(name.map(|name| (name.clone(), reply.clone())));
        self.names.insert("last".into(), reply);
    }
}
