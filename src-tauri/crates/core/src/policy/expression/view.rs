//! A case as CEL sees it. Each value is made when a rule first reads it, and only once.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use cel::common::types::CelBool;
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use cel::{Context, ExecutionError, IdedExpr, Value};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::datum::Datum;
use super::functions::ENV;
use super::symbols::{Origin, Reach, Symbol, Symbols};
use crate::policy::{Case, Usage};
use crate::shell::Command;
use crate::{Json, text};

/// Why an expression has no value, as a clause.
pub type Thrown = Arc<str>;

/// How a [`Thrown`] starts if a name has no value.
pub const LACKS: &str = "the action has no";

/// What is judged on its own.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Whole,
    Command(&'a Command),
    File(&'a String),
}

/// How a program that is given by its path is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// `./git` is `git` in `command.program`, and `./git` in `commands`.
    Usual,
    /// It is `./git` in both.
    Path,
    /// It is `git` in both, and in `command.argv`.
    BaseName,
}

/// For each input, its value once it has been read.
struct Cache<'a>(OnceLock<Box<[OnceLock<Read<'a>>]>>);
type Read<'a> = Result<Box<dyn Val + 'a>, Thrown>;

pub struct Scene<'a> {
    pub case: &'a Case,
    pub usage: &'a Usage,
    pub symbols: &'a Symbols,
    pub spelling: Spelling,
    /// The same in the other spellings, if a program is given by its path.
    respelt: Vec<Scene<'a>>,
    zone: &'a TimeZone,
    new_paths: OnceLock<HashSet<&'a str>>,
    cache: Cache<'a>,
}

impl<'a> Scene<'a> {
    pub fn new(case: &'a Case, usage: &'a Usage, symbols: &'a Symbols, zone: &'a TimeZone) -> Self {
        let spelt = |spelling| Self {
            spelling,
            respelt: Vec::new(),
            case,
            usage,
            symbols,
            zone,
            new_paths: OnceLock::new(),
            cache: Cache(OnceLock::new()),
        };
        let mut scene = spelt(Spelling::Usual);
        if scene.commands().iter().any(has_path) {
            scene.respelt = vec![spelt(Spelling::Path), spelt(Spelling::BaseName)];
        }
        scene
    }

    pub fn commands(&self) -> &'a [Command] {
        self.case.subject.script.as_ref().map_or(&[], |script| &script.commands)
    }

    pub fn is_opaque(&self) -> bool {
        self.case.subject.script.as_ref().is_some_and(|script| script.opaque)
    }

    /// `None` where the gate could not look.
    pub fn is_new(&self, path: &str) -> Option<bool> {
        let Json::Array(paths) = self.case.subject.facts.get("new_paths")? else { return None };
        let paths = self.new_paths.get_or_init(|| paths.iter().filter_map(Json::as_str).collect());
        Some(paths.contains(path))
    }

    pub fn clock(&self) -> DateTime {
        self.zone.to_datetime(self.case.now.timestamp())
    }

    /// At least one.
    pub fn parts(&self) -> impl Iterator<Item = Part<'a>> + use<'a> {
        let (commands, files) = (self.commands(), &self.case.subject.files);
        let whole = (commands.is_empty() && files.is_empty()).then_some(Part::Whole);
        commands.iter().map(Part::Command).chain(files.iter().map(Part::File)).chain(whole)
    }

    pub fn view<'s>(&'s self, part: Part<'a>) -> View<'s, 'a> {
        let respelt = self.respelt.iter().map(|scene| scene.view(part)).collect();
        View { scene: self, part, respelt, cache: Cache(OnceLock::new()) }
    }
}

pub fn has_path(command: &Command) -> bool {
    command.argv.first() != Some(&command.program)
}

/// The scene from one of its parts.
pub struct View<'s, 'a> {
    pub scene: &'s Scene<'a>,
    pub part: Part<'a>,
    pub(super) respelt: Vec<View<'s, 'a>>,
    cache: Cache<'a>,
}

impl<'a> View<'_, 'a> {
    /// With `narrowed`, as if the part were the whole action.
    pub(super) fn test(&self, expr: &IdedExpr, narrowed: bool) -> Result<bool, Thrown> {
        let lens = Lens { view: self, narrowed };
        match lens.run(|context| Value::resolve(expr, context))? {
            Value::Bool(holds) => Ok(holds),
            other => Err(format!("it gives a {}, not true or false", other.type_of()).into()),
        }
    }

    pub(super) fn evaluate<T>(
        &self,
        expr: &IdedExpr,
        take: impl FnOnce(&dyn Val) -> T,
    ) -> Result<T, Thrown> {
        Lens { view: self, narrowed: false }.run(|context| {
            // Only `resolve` counts loop steps, and only `resolve_val` keeps a long number exact.
            if let Err(error @ ExecutionError::IterationBudgetExceeded { .. }) =
                Value::resolve(expr, context)
            {
                return Err(error);
            }
            Value::resolve_val(expr, context).map(|value| take(&*value))
        })
    }
}

struct Lens<'v, 's, 'a> {
    view: &'v View<'s, 'a>,
    narrowed: bool,
}

impl<'a> Lens<'_, '_, 'a> {
    fn run<T>(
        &self,
        work: impl FnOnce(&Context) -> Result<T, ExecutionError>,
    ) -> Result<T, Thrown> {
        let mut context = Context::with_env(Arc::clone(&ENV));
        context.set_variable_resolver(self);
        catch_unwind(AssertUnwindSafe(|| work(&context)))
            .map_err(|_| Thrown::from("the evaluator failed"))?
            .map_err(|error| {
                if let ExecutionError::UndeclaredReference(name) = &error
                    && let Some(Symbol::Input(index)) = Symbol::parse(name)
                    && let Err(thrown) = self.input(index)
                {
                    return Arc::clone(thrown);
                }
                describe(error).into()
            })
    }

    fn input(&self, index: usize) -> &Read<'a> {
        let View { scene, part, cache, .. } = self.view;
        let inputs = &scene.symbols.inputs;
        let input = &inputs[index];
        let (cache, narrowed) = match input.reach {
            Reach::Part => (cache, false),
            Reach::Wide if self.narrowed => (cache, true),
            Reach::Wide | Reach::Action => (&scene.cache, false),
        };
        let cells = cache.0.get_or_init(|| inputs.iter().map(|_| OnceLock::new()).collect());
        cells[index].get_or_init(|| match &input.origin {
            Origin::Read(source) => source
                .read(scene, *part, narrowed)
                .map(Datum::into_value)
                .ok_or_else(|| format!("{LACKS} `{}`", input.label).into()),
            Origin::Has(source) => {
                Ok(Datum::Flag(source.read(scene, *part, narrowed).is_some()).into_value())
            }
            Origin::Shared(expr) => {
                Ok(Box::new(CelBool::from(self.view.test(expr, narrowed)?)) as Box<dyn Val>)
            }
        })
    }
}

impl VariableResolver for Lens<'_, '_, '_> {
    fn resolve<'b>(&'b self, name: &str) -> Option<CowVal<'b, 'b>> {
        Some(CowVal::Borrowed(match Symbol::parse(name)? {
            Symbol::Constant(index) => self.view.scene.symbols.constants[index].as_ref(),
            Symbol::Input(index) => self.input(index).as_ref().ok()?.as_ref(),
        }))
    }
}

pub(super) fn describe(error: ExecutionError) -> String {
    let clause = match error {
        ExecutionError::FunctionError { message, .. } => message,
        ExecutionError::NoSuchKey(key) => format!("there is no field `{key}`"),
        ExecutionError::IndexOutOfBounds(Value::Int(index)) => {
            format!("a list has no item {index}")
        }
        other => other.to_string(),
    };
    text::clip(&clause, 200)
}
