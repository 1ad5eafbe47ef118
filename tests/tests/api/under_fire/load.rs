//! Agents and an operator who take up, after each kill, whatever had no answer.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::time::Duration;

use countersign_client::agent::Agent;
use countersign_client::operator::Operator;
use countersign_client::signer::Signer;
use countersign_client::{Error, Result};
use countersign_core::mark::{Decision, Subject};
use countersign_core::{Action, State};
use countersign_tests::PATIENCE;
use countersign_tests::serve::Serve;
use fastrand::Rng;
use futures_util::future::join_all;

use super::job::{Fate, Job, Kind};

const WORKERS: usize = 8;

/// A job goes down these lists.
#[derive(Default)]
pub struct Load {
    unanswered: RefCell<Vec<Job>>,
    /// On PostgreSQL, what a dead process was applying waits for its lease to run out.
    orphaned: RefCell<Vec<Job>>,
    /// Since the last kill.
    settled: RefCell<Vec<Job>>,
    to_replay: RefCell<Vec<Job>>,
    done: RefCell<Vec<Job>>,
    rng: RefCell<Rng>,
    made: Cell<u64>,
    answers: Cell<u64>,
    workspace: PathBuf,
}

struct Clients {
    agent: Agent,
    operator: Operator,
    signer: Signer,
}

impl Load {
    pub fn new(rng: Rng, workspace: PathBuf) -> Self {
        Self { rng: rng.into(), workspace, ..Self::default() }
    }

    pub fn answers(&self) -> u64 {
        self.answers.get()
    }

    pub fn has_cut_off(&self, kind: Kind) -> bool {
        let is_one = |job: &Job| {
            job.kind == kind && (job.was_cut_off() || job.state() == Some(State::Applying))
        };
        let lists = [&self.orphaned, &self.settled, &self.to_replay, &self.done];
        lists.iter().any(|jobs| jobs.borrow().iter().any(is_one))
    }

    pub fn until_killed<'a>(&'a self, serve: &Serve) -> impl Future<Output = ()> + use<'a> {
        let clients = Clients::of(serve);
        self.to_replay.borrow_mut().extend(self.settled.take());
        async move {
            let workers = join_all((0..WORKERS).map(|_| self.work(&clients)));
            let replayers = join_all((0..WORKERS / 2).map(|_| self.replay_all(&clients)));
            let (worked, replayed) = tokio::join!(workers, replayers);
            for error in worked.into_iter().chain(replayed).filter_map(Result::err) {
                let is_death = matches!(error, Error::Unreachable { .. } | Error::NoAnswer { .. });
                assert!(is_death, "{error}");
            }
        }
    }

    /// Sees every job to its end, on a gate that is left alive.
    pub async fn finish(self, serve: &Serve) -> Vec<Job> {
        let clients = Clients::of(serve);
        for mut job in self.unanswered.take().into_iter().chain(self.orphaned.take()) {
            self.advance(&clients, &mut job).await.unwrap();
            if let Some(Action { id, state: State::Applying, .. }) = &job.action {
                job.action = Some(clients.agent.get(id, PATIENCE).await.unwrap().action);
            }
            self.settle(job);
        }
        self.to_replay.borrow_mut().extend(self.settled.take());
        self.replay_all(&clients).await.unwrap();
        self.done.take()
    }

    async fn work(&self, clients: &Clients) -> Result<()> {
        loop {
            let mut job = self.unanswered.borrow_mut().pop().unwrap_or_else(|| self.new_job());
            match self.advance(clients, &mut job).await {
                Ok(()) if job.state() == Some(State::Applying) => {
                    self.orphaned.borrow_mut().push(job);
                }
                Ok(()) => self.settle(job),
                Err(error) => {
                    self.unanswered.borrow_mut().push(job);
                    return Err(error);
                }
            }
        }
    }

    fn new_job(&self) -> Job {
        let job = Job::new(self.made.replace(self.made.get() + 1), &mut self.rng.borrow_mut());
        job.lay_out_files(&self.workspace);
        job
    }

    fn settle(&self, mut job: Job) {
        job.look_at_files(&self.workspace);
        job.lay_out_files(&self.workspace);
        self.settled.borrow_mut().push(job);
    }

    /// A job that was cut off starts over, with the same key and the same mark.
    async fn advance(&self, clients: &Clients, job: &mut Job) -> Result<()> {
        let action = clients.agent.stage_once(&job.request(), &job.name).await?.action;
        self.hear(job, action.clone());
        let decision = match job.fate {
            Fate::Approve => Decision::Approve,
            Fate::Discard => Decision::Discard,
            Fate::Allow | Fate::Leave => return Ok(()),
        };
        let mark = job.mark.get_or_insert_with(|| clients.mark(&action, decision)).clone();
        let decided = match clients.operator.offer(&action.id, mark).await {
            Err(Error::Refused { status: 409, .. }) => {
                clients.agent.get(&action.id, Duration::ZERO).await?
            }
            answer => answer?,
        };
        self.hear(job, decided.action);
        Ok(())
    }

    async fn replay_all(&self, clients: &Clients) -> Result<()> {
        loop {
            let Some(mut job) = self.to_replay.borrow_mut().pop() else { return Ok(()) };
            let replayed = self.replay(clients, &mut job).await;
            let list = if replayed.is_ok() { &self.done } else { &self.to_replay };
            list.borrow_mut().push(job);
            replayed?;
        }
    }

    /// Asks again with its key, then offers its own mark and a fresh approval.
    async fn replay(&self, clients: &Clients, job: &mut Job) -> Result<()> {
        let action = clients.agent.stage_once(&job.request(), &job.name).await?.action;
        self.hear(job, action.clone());
        let fresh = (job.fate != Fate::Leave).then(|| clients.mark(&action, Decision::Approve));
        for mark in job.mark.iter().cloned().chain(fresh) {
            match clients.operator.offer(&action.id, mark).await {
                Err(Error::Refused { status: 409, .. }) => {}
                answer => panic!("{}: a second mark was taken: {:?}", job.name, answer?),
            }
        }
        Ok(())
    }

    fn hear(&self, job: &mut Job, action: Action) {
        self.answers.set(self.answers.get() + 1);
        if let Some(told) = &job.action {
            let follows = told.state == action.state || told.state.is_pending();
            assert!(told.id == action.id && follows, "{}: {told:?} became {action:?}", job.name);
        }
        job.action = Some(action);
    }
}

impl Clients {
    fn of(Serve { agent, operator, signer, .. }: &Serve) -> Self {
        Self { agent: agent.clone(), operator: operator.clone(), signer: signer.clone() }
    }

    fn mark(&self, action: &Action, decision: Decision) -> String {
        let gate = &self.operator.gate().id;
        self.signer.mark(Subject { gate, action: &action.id, hash: action.hash }, decision, None)
    }
}
