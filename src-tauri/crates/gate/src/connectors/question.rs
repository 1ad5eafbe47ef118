//! An interrupt in the terms that all connectors share, and the actions that stand for it.

use countersign_core::api::StageRequest;
use countersign_core::backend::Described;
use countersign_core::interrupt::{Answer, Interrupt, UNANSWERABLE};
use countersign_core::{Digest, Json, Performer, text};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const NOT_IN_A_KIND: &AsciiSet = &CONTROLS.add(b' ').add(b'%');
const MAX_NOTE_CHARS: usize = 9_000;

#[derive(Clone)]
pub struct Question {
    pub url: String,
    pub thread: String,
    pub id: String,
    /// Where it paused, such as a graph's name.
    pub place: String,
    /// What it asks, as the runtime wrote it.
    pub value: Json,
    /// Whatever else its connector needs to answer it.
    pub context: Json,
    /// Each needs a decision, and all are answered together.
    pub calls: Vec<Call>,
    unanswerable: Option<String>,
    digest: Digest,
}

#[derive(Clone)]
pub struct Call {
    /// Of its action.
    pub kind: String,
    pub tool: String,
    pub args: Json,
    pub description: Option<String>,
    pub allowed: Vec<Answer>,
    pub described: Option<Described>,
}

pub enum Choice {
    Approve,
    Edit(Json),
    Reject(Option<String>),
    Respond(String),
}

impl Call {
    pub fn of_tool(
        tool: String,
        args: Json,
        description: Option<String>,
        allowed: Vec<Answer>,
    ) -> Self {
        let kind = format!("tool.{}", utf8_percent_encode(&tool, NOT_IN_A_KIND));
        Self { kind, tool, args, description, allowed, described: None }
    }
}

impl Question {
    pub fn new(
        [url, thread, id, place]: [&str; 4],
        value: Json,
        context: Json,
        calls: Vec<Call>,
    ) -> Self {
        // A server that stores JSON may give its keys back in another order.
        let mut whole = Json::Array(vec![value.clone(), context.clone()]);
        whole.sort_keys();
        let digest = Digest::of(whole.to_string());
        let [url, thread, id, place] = [url, thread, id, place].map(str::to_owned);
        Self { url, thread, id, place, value, context, calls, unanswerable: None, digest }
    }

    /// From here on it is only shown. To its earlier cards, that is a change.
    pub fn close(&mut self, why: &str) {
        if self.unanswerable.is_none() {
            self.unanswerable = Some(why.to_owned());
            self.digest = Digest::of(format!("{} unanswerable", self.digest));
            let (tool, args) = (self.place.clone(), self.value.clone());
            let (kind, described) =
                (UNANSWERABLE.into(), self.calls.pop().and_then(|it| it.described));
            self.calls =
                vec![Call { kind, tool, args, description: None, allowed: Vec::new(), described }];
        }
    }

    /// Equal for the same interrupt with the same value, whenever it is read.
    pub fn key(&self) -> Digest {
        Digest::of(Json::of(&(&self.url, &self.thread, &self.id, self.digest)).to_string())
    }

    pub fn is(&self, named: &Interrupt) -> bool {
        (&self.url, &self.thread, &self.id, self.digest)
            == (&named.url, &named.thread, &named.id, named.digest)
    }

    pub fn request(&self, position: usize, again: bool) -> (StageRequest, Interrupt) {
        let call = &self.calls[position];
        let request = StageRequest {
            session: Some(self.thread.clone()),
            note: call.description.as_deref().map(|it| text::clip(it, MAX_NOTE_CHARS)),
            performer: Some(Performer::Gate),
            ..StageRequest::new(call.kind.clone(), call.args.clone())
        };
        let interrupt = Interrupt {
            url: self.url.clone(),
            thread: self.thread.clone(),
            id: self.id.clone(),
            digest: self.digest,
            name: call.tool.clone(),
            position,
            batch: self.calls.len(),
            allowed: call.allowed.clone(),
            answer: Answer::Approve,
            again,
            unanswerable: self.unanswerable.clone(),
            described: call.described.clone(),
        };
        (request, interrupt)
    }
}
