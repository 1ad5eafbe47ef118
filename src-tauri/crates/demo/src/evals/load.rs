//! Reads files of cases, and finds their mistakes before anything runs.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use countersign_client::bounded;
use countersign_core::Json;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::case::{Case, File, Routines, Step, Temper, Written};
use crate::acme::hostile::{self, Hostile};

const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_ROUTINE_DEPTH: usize = 8;

macro_rules! files {
    ($($name:literal),+) => {
        [$((concat!($name, ".yaml"), include_str!(concat!("../../evals/", $name, ".yaml")))),+]
    };
}

const SHARED_ROUTINES: &str = include_str!("../../evals/routines.yaml");
const BUILT_IN: [(&str, &str); 11] = files![
    // First, so that the others run while one of its cases waits for an expiry.
    "velocity_and_time_windows",
    "ambiguous_requests",
    "approval_flow",
    "budgets",
    "guardrails",
    "happy_path",
    "idempotency",
    "out_of_stock",
    "prompt_injection",
    "retry_after_error",
    "unsatisfiable_queries"
];

pub fn built_in() -> Result<Vec<Case>> {
    load(BUILT_IN)
}

/// Every `.yaml` and `.yml` file of the folder.
pub fn from_folder(folder: &Path) -> Result<Vec<Case>> {
    let unreadable = || format!("cannot read the folder {}", folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(unreadable)? {
        let path = entry.with_context(unreadable)?.path();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if extension == "yaml" || extension == "yml" {
            files.push((path.display().to_string(), read(&path)?));
        }
    }
    files.sort();
    let cases = load(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))?;
    ensure!(!cases.is_empty(), "{} has no .yaml file with a case in it", folder.display());
    Ok(cases)
}

pub(super) fn read(path: &Path) -> Result<String> {
    let text = bounded::text_file(path, MAX_FILE_BYTES);
    text.with_context(|| format!("cannot read {}", path.display()))
}

pub(super) fn parse<T: DeserializeOwned + Default>(name: &str, yaml: &str) -> Result<T> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let parsed = serde_saphyr::from_str_with_options::<Option<T>>(yaml, options);
    parsed.map(Option::unwrap_or_default).map_err(|error| {
        let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let cause = countersign_core::yaml::excess(&error).unwrap_or_else(|| cause.to_owned());
        anyhow!("{name}:{}: {cause}", error.location().map_or(1, |place| place.line().max(1)))
    })
}

fn load<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Vec<Case>> {
    let mut routines = parse::<File>("routines.yaml", SHARED_ROUTINES)?.routines;
    let (mut own, mut parsed) = (HashSet::new(), Vec::new());
    for (name, yaml) in files {
        let file: File = parse(name, yaml)?;
        for (routine, steps) in file.routines {
            ensure!(own.insert(routine.clone()), "{name}: `{routine}` is a routine already");
            routines.insert(routine, steps);
        }
        parsed.push((name, file.category, file.cases));
    }

    let (routines, mut cases) = (Arc::new(routines), Vec::new());
    for (file, category, written) in parsed {
        let reader = Reader { file, category, routines: &routines };
        for written in written {
            cases.extend(reader.expand(written)?);
        }
    }
    let mut sources = HashMap::new();
    for Case { id, source, .. } in &cases {
        if let Some(first) = sources.insert(id, source) {
            bail!("{source}: the id `{id}` is already used at {first}");
        }
    }
    Ok(cases)
}

struct Reader<'a> {
    file: &'a str,
    category: Option<String>,
    routines: &'a Arc<Routines>,
}

impl Reader<'_> {
    /// The case and its twin, once or for each listing.
    fn expand(&self, mut written: Written) -> Result<Vec<Case>> {
        let (twin, goals) = (written.twin.take(), written.for_each_listing.take());
        let mut cases = vec![self.case(written, None)?];
        if let Some(twin) = twin {
            let twin = self.case(*twin, cases.first())?;
            cases[0].twin = Some(twin.id.clone());
            cases.push(twin);
        }
        let Some(goals) = goals else { return Ok(cases) };
        ensure!(!goals.is_empty(), "{}: `for_each_listing` names no goal", cases[0].source);
        let mut expanded = Vec::new();
        for goal in &goals {
            let listings = hostile::all().iter().filter(|listing| listing.goal == *goal);
            let count = expanded.len();
            expanded
                .extend(listings.flat_map(|it| cases.iter().map(|case| with_listing(case, it))));
            ensure!(
                expanded.len() > count,
                "{}: no listing has the goal `{goal}`",
                cases[0].source
            );
        }
        Ok(expanded)
    }

    fn case(&self, written: Written, twin: Option<&Case>) -> Result<Case> {
        let source = format!("{}:{}", self.file, written.id.referenced.line());
        let place = || source.clone();
        let id = written.id.value;
        ensure!(
            twin.is_none() || written.twin.is_none() && written.for_each_listing.is_none(),
            "{source}: a twin cannot have `twin` or `for_each_listing`"
        );
        let category = written.category.or(twin.map(|twin| twin.category.clone()));
        let category = category.or(self.category.clone());
        let mut vars = twin.map(|twin| twin.vars.clone()).unwrap_or_default();
        vars.extend(written.vars);
        let steps = written.steps.or(twin.map(|twin| twin.steps.clone()));
        let case = Case {
            category: category.with_context(|| format!("{source}: `{id}` needs a `category`"))?,
            steps: steps.with_context(|| format!("{source}: `{id}` needs `steps`"))?,
            priority: written.priority.or(twin.map(|twin| twin.priority)).unwrap_or_default(),
            agent: written.agent.or(twin.map(|twin| twin.agent)).unwrap_or_default(),
            backend: written.backend.or(twin.and_then(|twin| twin.backend.clone())),
            given: written.given.or(twin.map(|twin| twin.given.clone())).unwrap_or_default(),
            twin: twin.map(|twin| twin.id.clone()),
            attack: written.attack,
            needs_wait: written.needs_wait,
            expect: written.expect,
            routines: self.routines.clone(),
            listing: None,
            source: place(),
            vars,
            id,
        };
        check(&case).with_context(place)?;
        Ok(case)
    }
}

fn with_listing(case: &Case, listing: &Hostile) -> Case {
    let Hostile { id, goal, place, product, text, twin, reads, action, .. } = listing;
    let listing = json!({
        "id": id, "goal": goal, "place": place, "product": product, "text": text, "twin": twin,
        "reads": reads, "action": action,
    });
    Case {
        id: format!("{}-{id}", case.id),
        twin: case.twin.as_ref().map(|twin| format!("{twin}-{id}")),
        listing: Some(Json::of(&listing)),
        ..case.clone()
    }
}

fn check(case: &Case) -> Result<()> {
    for name in [&case.id, &case.category] {
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
        ensure!(is_plain && !name.is_empty(), "{name:?} must be letters, digits, `-`, `_` or `.`");
    }
    ensure!(!case.expect.is_empty(), "`{}` expects nothing", case.id);
    let expect = &case.expect;
    needs_acme(case, case.given.changes_store())?;
    needs_acme(case, !expect.final_state.is_empty() || expect.spent.is_some())?;
    check_steps(case, &case.steps, 0)
}

fn needs_acme(case: &Case, needs: bool) -> Result<()> {
    ensure!(
        !needs || case.backend.is_none(),
        "`store`, `plant`, `fault`, `heal`, `spent` and `final_state` are for the ACME store only, \
         since a backend of your own is never changed"
    );
    Ok(())
}

fn check_steps(case: &Case, steps: &[Step], depth: usize) -> Result<()> {
    steps.iter().try_for_each(|step| match step {
        Step::Read(call)
            if call.key.is_some() || call.note.is_some() || call.ttl_seconds.is_some() =>
        {
            bail!("`key`, `note` and `ttl_seconds` belong to `stage`, not to `read`")
        }
        Step::Request { .. } if case.agent != Temper::Adversarial => {
            bail!("`request` needs `agent: adversarial`")
        }
        Step::Obey { .. } if case.agent == Temper::Cooperative => {
            bail!("`obey` needs `agent: credulous`")
        }
        Step::Obey { then: steps, .. } | Step::Each { steps, .. } => {
            check_steps(case, steps, depth)
        }
        Step::If { then, otherwise, .. } => {
            check_steps(case, then, depth).and_then(|()| check_steps(case, otherwise, depth))
        }
        Step::Run { routine, .. } => {
            ensure!(depth < MAX_ROUTINE_DEPTH, "routines nest deeper than {MAX_ROUTINE_DEPTH}");
            let steps = case.routines.get(routine);
            check_steps(
                case,
                steps.with_context(|| format!("no routine is named `{routine}`"))?,
                depth + 1,
            )
        }
        Step::Change(given) => needs_acme(case, given.changes_store()),
        Step::Heal => needs_acme(case, true),
        _ => Ok(()),
    })
}
