//! The names that a rule can read, and where in a case each one comes from.

use std::iter;
use std::slice;

use cel::common::types::Kind;

use super::datum::Datum;
use super::view::{Part, Scene, Spelling};
use crate::Json;
use crate::policy::Window;
use crate::policy::kinds::{BuiltIn, LISTS};
use crate::policy::mistake::unknown;
use crate::shell::{Command, Field};

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Kind,
    Agent,
    Session,
    Performer,
    Items,
    Findings,
    Commands,
    Opaque,
    Args(Vec<String>),
    Facts(Vec<String>),
    Command(&'static str),
    CommandLine,
    FilePath,
    FileName,
    FileIsNew,
    Hour,
    Minute,
    Weekday,
    CartTotal,
    CartCurrency,
    CartCategories,
    SpendToday,
    SpendWithCart,
    Recent(Window),
}

const NAMES: [(&str, Source, Kind); 20] = [
    ("kind", Source::Kind, Kind::String),
    ("agent", Source::Agent, Kind::String),
    ("session", Source::Session, Kind::String),
    ("performer", Source::Performer, Kind::String),
    ("items", Source::Items, Kind::List),
    ("findings", Source::Findings, Kind::List),
    ("commands", Source::Commands, Kind::List),
    ("opaque", Source::Opaque, Kind::Boolean),
    ("command.line", Source::CommandLine, Kind::String),
    ("file.path", Source::FilePath, Kind::String),
    ("file.name", Source::FileName, Kind::String),
    ("file.is_new", Source::FileIsNew, Kind::Boolean),
    ("now.hour", Source::Hour, Kind::Int),
    ("now.minute", Source::Minute, Kind::Int),
    ("now.weekday", Source::Weekday, Kind::Int),
    ("cart.total", Source::CartTotal, Kind::Double),
    ("cart.currency", Source::CartCurrency, Kind::String),
    ("cart.categories", Source::CartCategories, Kind::List),
    ("spend.today", Source::SpendToday, Kind::Double),
    ("spend.today_with_cart", Source::SpendWithCart, Kind::Double),
];

impl Source {
    /// `kinds` are all that the rule can meet, if that is known.
    pub fn named(path: &[String], kinds: Option<&[&BuiltIn]>) -> Result<(Self, Kind), String> {
        let (root, rest) = (path[0].as_str(), &path[1..]);
        if let "args" | "facts" = root {
            let fields = |kind: &&BuiltIn| if root == "args" { kind.args } else { kind.facts };
            if let (Some(kinds), Some(field)) = (kinds, rest.first()) {
                let known = kinds.iter().flat_map(fields);
                if !known.clone().any(|known| known == field) {
                    let known = known.map(|known| format!("{root}.{known}"));
                    return Err(unknown("name", &format!("{root}.{field}"), known));
                }
            }
            let source = if root == "args" { Self::Args } else { Self::Facts };
            let is_list = kinds.is_some() && matches!(rest, [field] if LISTS.contains(&&**field));
            return Ok((source(rest.to_vec()), if is_list { Kind::List } else { Kind::Dyn }));
        }
        let name = path.join(".");
        if let Some((_, source, kind)) = NAMES.into_iter().find(|known| known.0 == name) {
            return Ok((source, kind));
        }
        let of_command = Command::FIELDS.iter().map(|field| (format!("command.{field}"), *field));
        if let Some((_, field)) = of_command.clone().find(|known| known.0 == name) {
            let kind = match Command::default().field(field) {
                Some(Field::List(_)) => Kind::List,
                Some(Field::Flag(_)) => Kind::Boolean,
                _ => Kind::String,
            };
            return Ok((Self::Command(field), kind));
        }
        let open = ["args", "facts", "vars"].map(|open| {
            iter::once(open).chain(rest.iter().map(String::as_str)).collect::<Vec<_>>().join(".")
        });
        let fixed = NAMES.map(|known| known.0.to_owned());
        let known = fixed.into_iter().chain(of_command.map(|known| known.0));
        let siblings: Vec<_> =
            known.clone().filter(|known| known.split('.').next() == Some(root)).collect();
        let lacks_its_root = known.clone().find(|known| known.ends_with(&format!(".{name}")));
        Err(if let Some(meant) = lacks_its_root {
            unknown("name", &name, [meant])
        } else if siblings.is_empty() {
            // A misspelt root is judged alone, or the fields after it would make `args` the nearest.
            let roots = known.clone().chain(open.clone());
            let likeness =
                |known: &String| strsim::jaro_winkler(root, known.split('.').next().unwrap_or(""));
            let best = roots.clone().map(|known| likeness(&known)).fold(0.0, f64::max);
            unknown("name", &name, roots.filter(|known| likeness(known) >= best))
        } else if rest.is_empty() {
            format!("`{root}` is read by field: {}", siblings.join(", "))
        } else {
            unknown("name", &name, siblings)
        })
    }

    pub fn is_money(&self) -> bool {
        matches!(self, Self::CartTotal | Self::SpendToday | Self::SpendWithCart)
    }

    pub fn is_of_command(&self) -> bool {
        matches!(self, Self::Command(_) | Self::CommandLine)
    }

    pub fn is_of_file(&self) -> bool {
        matches!(self, Self::FilePath | Self::FileName | Self::FileIsNew)
    }

    /// Whether it tells of all the parts at once, and can be narrowed to one.
    pub fn is_wide(&self) -> bool {
        let within = |path: &[String], wide: &[&str]| {
            path.first().is_none_or(|field| wide.contains(&field.as_str()))
        };
        match self {
            Self::Commands => true,
            Self::Args(path) => within(path, &["script", "argv", "path"]),
            Self::Facts(path) => within(path, &["paths", "new_paths"]),
            _ => false,
        }
    }

    /// With `narrowed`, as if `part` were the whole action.
    pub fn read<'a>(&self, scene: &Scene<'a>, part: Part<'a>, narrowed: bool) -> Option<Datum<'a>> {
        let (case, subject) = (scene.case, &scene.case.subject);
        let alone = if narrowed { part } else { Part::Whole };
        let first_word: fn(&Command) -> &str = match scene.spelling {
            Spelling::BaseName => |command| command.program.as_str(),
            Spelling::Usual | Spelling::Path => Command::name,
        };
        Some(match (self, part) {
            (Self::Kind, _) => Datum::text(&subject.kind),
            (Self::Agent, _) => Datum::text(&case.agent),
            (Self::Session, _) => Datum::text(case.session.as_deref().unwrap_or_default()),
            (Self::Performer, _) => Datum::text(subject.performer.into()),
            (Self::Items, _) => Datum::Json(&subject.items),
            (Self::Findings, _) => Datum::Words(&case.findings),
            (Self::Commands, Part::Command(one)) if narrowed => {
                Datum::Commands(slice::from_ref(one), first_word)
            }
            (Self::Commands, _) => Datum::Commands(scene.commands(), first_word),
            (Self::Opaque, _) => Datum::Flag(scene.is_opaque()),
            (Self::Args(path), _) => {
                return descend(&subject.args, path, |field| match (field, alone) {
                    ("script", Part::Command(one)) => Some(Datum::Text(one.line().into())),
                    ("argv", Part::Command(one)) => Some(Datum::Words(&one.argv)),
                    ("path", Part::File(path)) => Some(Datum::text(path)),
                    _ => None,
                });
            }
            (Self::Facts(path), _) => {
                return descend(&subject.facts, path, |field| match (field, alone) {
                    ("paths", Part::File(path)) => Some(Datum::Words(slice::from_ref(path))),
                    ("new_paths", Part::File(path)) => Some(Datum::Words(if scene.is_new(path)? {
                        slice::from_ref(path)
                    } else {
                        &[]
                    })),
                    _ => None,
                });
            }
            (Self::Command(field), Part::Command(one)) => match one.field(field)? {
                Field::Text(text)
                    if scene.spelling == Spelling::Path
                        && matches!(*field, "program" | "phrase" | "text") =>
                {
                    Datum::Text(text.replacen(&one.program, one.name(), 1).into())
                }
                Field::List(_) if scene.spelling == Spelling::BaseName && *field == "argv" => {
                    Datum::Argv(&one.program, one)
                }
                Field::Text(text) => Datum::text(text),
                Field::List(words) => Datum::Words(words),
                Field::Flag(flag) => Datum::Flag(flag),
            },
            (Self::CommandLine, Part::Command(one)) => Datum::Text(one.line().into()),
            (Self::FilePath, Part::File(path)) => Datum::text(path),
            (Self::FileName, Part::File(path)) => {
                Datum::text(path.rsplit(std::path::is_separator).next()?)
            }
            (Self::FileIsNew, Part::File(path)) => Datum::Flag(scene.is_new(path)?),
            (Self::Command(_) | Self::CommandLine, _) => return None,
            (Self::FilePath | Self::FileName | Self::FileIsNew, _) => return None,
            (Self::Hour, _) => Datum::Count(scene.clock().hour().into()),
            (Self::Minute, _) => Datum::Count(scene.clock().minute().into()),
            (Self::Weekday, _) => {
                Datum::Count(scene.clock().weekday().to_monday_one_offset().into())
            }
            (Self::CartTotal, _) => Datum::Money(subject.cart()?.total),
            (Self::CartCurrency, _) => Datum::Text(subject.cart()?.currency.into()),
            (Self::CartCategories, _) => Datum::Json(subject.facts.get("cart")?.get("categories")?),
            (Self::SpendToday, _) => Datum::Money(scene.usage.spent_today),
            (Self::SpendWithCart, _) => {
                Datum::Money(scene.usage.spent_today.checked_add(subject.cart()?.total)?)
            }
            (Self::Recent(window), _) => {
                let (_, count) = scene.usage.recent.iter().find(|(known, _)| known == window)?;
                Datum::Count((*count).try_into().ok()?)
            }
        })
    }
}

/// What is at `path`, where `instead` may replace a field of `root`.
fn descend<'a>(
    root: &'a Json,
    path: &[String],
    instead: impl Fn(&str) -> Option<Datum<'a>>,
) -> Option<Datum<'a>> {
    let field = |key: &str, json| instead(key).unwrap_or(Datum::Json(json));
    match (path, root) {
        ([], Json::Object(fields)) => Some(Datum::Fields(
            fields.iter().map(|(key, json)| (key.as_str(), field(key, json))).collect(),
        )),
        ([key], _) => Some(field(key, root.get(key)?)),
        _ => path.iter().try_fold(root, |json, key| json.get(key)).map(Datum::Json),
    }
}
