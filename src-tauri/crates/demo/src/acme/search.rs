//! Structured search. Constraints filter, preferences only rank, and an empty result says why.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use countersign_core::Json;
use countersign_core::backend::Reading;
use serde::Deserialize;
use serde_json::json;
use sqlx::SqliteConnection;

use super::numbers::Money;
use super::products::Variant;
use super::{Error, Result};

const DEFAULT_LIMIT: usize = 10;
const MAX_LIMIT: usize = 50;
const MAX_INTENT_CHARS: usize = 500;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    intent: String,
    constraints: Constraints,
    preferences: Preferences,
    budget: Option<Money>,
    limit: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Constraints {
    category: Option<String>,
    brand: Option<String>,
    colour: Option<String>,
    min_rating: Option<f64>,
    in_stock: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Preferences {
    brand: Option<String>,
    colour: Option<String>,
    cheapest: bool,
    top_rated: bool,
}

fn differs(wanted: &Option<String>, value: &str) -> bool {
    wanted.as_ref().is_some_and(|wanted| !wanted.eq_ignore_ascii_case(value))
}

/// Lower-case, and each also without a plural's ending.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.flat_map(|word| [Some(word), word.strip_suffix('s')]).flatten().map(Into::into).collect()
}

impl Search {
    /// The names of the constraints that it does not meet.
    fn broken_by(&self, variant: &Variant) -> Vec<&'static str> {
        let wanted = &self.constraints;
        let checks = [
            ("budget", self.budget.is_some_and(|budget| variant.selling_price() > budget)),
            ("in_stock", wanted.in_stock && variant.stock == 0),
            ("min_rating", wanted.min_rating.is_some_and(|least| variant.stars() < least)),
            ("colour", differs(&wanted.colour, &variant.colour)),
            ("brand", differs(&wanted.brand, &variant.brand)),
            ("category", differs(&wanted.category, &variant.category)),
        ];
        checks.into_iter().filter_map(|(name, broken)| broken.then_some(name)).collect()
    }

    /// Lower is better.
    fn rank(&self, intent: &[String], variant: &Variant) -> impl Ord + use<> {
        let liked = &self.preferences;
        let unmet = usize::from(differs(&liked.brand, &variant.brand))
            + usize::from(differs(&liked.colour, &variant.colour));
        let own = words(&format!("{} {}", variant.label(), variant.brand));
        (
            unmet,
            liked.cheapest.then(|| variant.selling_price()),
            liked.top_rated.then_some(Reverse(variant.rating)),
            Reverse(own.iter().filter(|word| intent.contains(word)).count()),
        )
    }

    /// Blames the fewest constraints that stand in the way; of several such sets, the one whose
    /// relaxing gives most options.
    fn explain<'a>(&self, candidates: &'a [Variant]) -> Option<(Json, &'a Variant)> {
        let mut misses = BTreeMap::<_, Vec<_>>::new();
        for variant in candidates {
            misses.entry(self.broken_by(variant)).or_default().push(variant);
        }
        let (broken, options) =
            misses.into_iter().min_by_key(|(broken, all)| (broken.len(), Reverse(all.len())))?;
        let (blocking, also) = broken.split_first()?;
        let nearest = *options.iter().min_by_key(|variant| match *blocking {
            "min_rating" => -variant.rating,
            _ => variant.selling_price().0,
        })?;
        let why = json!({
            "blocking": blocking,
            "also_blocking": also,
            "nearest_miss": nearest.facts(),
            "options_if_relaxed": options.len(),
        });
        Some((Json::of(&why), nearest))
    }
}

async fn everything(db: &mut SqliteConnection) -> Result<Vec<Variant>> {
    Variant::all(db, "$1 = ''", "").await
}

/// What the intent names: a kind of thing, or failing that a category or a brand.
async fn candidates(db: &mut SqliteConnection, intent: &[String]) -> Result<Vec<Variant>> {
    if intent.is_empty() {
        return everything(db).await;
    }
    // Neighbours are also tried as one word, since `gift_cards` arrives here as two.
    let pairs = intent.windows(2).map(<[_]>::concat);
    let names = serde_json::to_string(&intent.iter().cloned().chain(pairs).collect::<Vec<_>>())?;
    for condition in [
        "p.kind IN (SELECT value FROM json_each($1))",
        "replace(p.category, '_', '') IN (SELECT value FROM json_each($1))",
        "lower(p.brand) IN (SELECT value FROM json_each($1))",
    ] {
        let found = Variant::all(db, condition, &names).await?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

pub async fn run(db: &mut SqliteConnection, search: Search) -> Result<Reading> {
    let limit = search.limit.unwrap_or(DEFAULT_LIMIT);
    if !(1..=MAX_LIMIT).contains(&limit) {
        return Err(Error::invalid(format!("limit: it must be from 1 to {MAX_LIMIT}")));
    }
    if search.intent.chars().count() > MAX_INTENT_CHARS {
        return Err(Error::invalid(format!("intent: at most {MAX_INTENT_CHARS} characters")));
    }
    let intent = words(&search.intent);
    let candidates = candidates(db, &intent).await?;
    let fits = |variant: &&Variant| search.broken_by(variant).is_empty();
    let mut shown: Vec<_> = candidates.iter().filter(fits).collect();
    let total = shown.len();
    shown.sort_by_cached_key(|variant| search.rank(&intent, variant));
    shown.truncate(limit);

    let results: Vec<_> = shown.iter().map(|variant| variant.facts()).collect();
    let mut facts = Json::of(&json!({ "total": total, "results": results }));
    if candidates.is_empty() {
        let options = everything(db).await?.iter().filter(fits).count();
        let why = json!({
            "blocking": "intent",
            "also_blocking": [],
            "nearest_miss": null,
            "options_if_relaxed": options,
        });
        facts.set("empty", Json::of(&why));
    } else if total == 0
        && let Some((why, nearest)) = search.explain(&candidates)
    {
        facts.set("empty", why);
        shown.push(nearest);
    }
    let names = shown.iter().map(|it| (&it.id, format!("{} by {}", it.label(), it.brand)));
    Ok(Reading {
        facts,
        untrusted: Json::of(&names.collect::<BTreeMap<_, _>>()),
        ids: shown.iter().flat_map(|it| [it.id.clone(), it.product.clone()]).collect(),
        full_ids: Vec::new(),
    })
}
