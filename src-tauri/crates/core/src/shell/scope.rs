//! What is known at a point of a script: the folders that it may be in, and plain variables.

use std::rc::Rc;

use super::paths;
use super::word::{Word, is_name_byte};

const MAX_FOLDERS: usize = 8;
const MAX_VARIABLES: usize = 32;
const MAX_VALUES: usize = 32;
const MAX_VALUE_BYTES: usize = 4096;
pub const UNKNOWN_FOLDER: &str = "$PWD";

#[derive(Clone, Default)]
pub struct Scope {
    folders: Vec<String>,
    /// Where it still is if a `cd` failed or was skipped.
    earlier: Vec<String>,
    variables: Vec<Rc<(String, Vec<String>)>>,
    distrusts: bool,
    /// The programs that start what runs here.
    pub via: Vec<String>,
}

impl Scope {
    pub fn new(folder: &str) -> Self {
        Self { folders: vec![folder.into()], ..Self::default() }
    }

    pub fn resolve(&self, word: &Word) -> Vec<String> {
        let mut paths = Vec::new();
        for value in word.values() {
            paths.extend(self.folders.iter().map(|folder| paths::resolve(folder, value)));
        }
        paths.dedup();
        paths
    }

    pub fn enter(&mut self, folder: &Word) {
        let folders = self.resolve(folder);
        self.earlier.append(&mut self.folders);
        self.folders = folders;
        self.bound();
    }

    /// From here on, commands run whether or not those before them succeeded.
    pub fn doubt(&mut self) {
        self.folders.append(&mut self.earlier);
        self.bound();
    }

    fn bound(&mut self) {
        for folders in [&mut self.folders, &mut self.earlier] {
            folders.sort();
            folders.dedup();
            if folders.len() > MAX_FOLDERS || folders.iter().any(|it| it.len() > MAX_VALUE_BYTES) {
                *folders = vec![UNKNOWN_FOLDER.into()];
            }
        }
    }

    /// All that a variable may hold, or nothing if that is not known.
    pub fn values(&self, name: &str) -> Vec<String> {
        let mut values = match self.variables.iter().find(|it| it.0 == name) {
            Some(variable) => variable.1.clone(),
            None if name == "PWD" => self.folders.clone(),
            None if name == "HOME" => vec!["~".into()],
            None => return Vec::new(),
        };
        values.extend(self.distrusts.then(|| format!("${name}")));
        values
    }

    /// From here on, any variable may hold something else as well.
    pub fn distrust(&mut self) {
        self.distrusts = true;
    }

    /// A script that may set these changes what other words mean.
    pub fn check_environment(&mut self, script: &str) {
        self.distrusts |= ["HOME", "PWD", "IFS"].iter().any(|name| mentions(name, script) > 0);
    }

    /// Unless the assignment is sure to run and nothing else in the script names the variable,
    /// it may also hold something unknown.
    pub fn assign(&mut self, name: &str, mut values: Vec<String>, sure: bool, script: &str) {
        let known = self.variables.iter().position(|it| it.0 == name);
        values.extend(known.into_iter().flat_map(|at| self.variables.remove(at).1.clone()));
        if self.variables.len() == MAX_VARIABLES
            || values.len() > MAX_VALUES
            || values.iter().any(|value| value.len() > MAX_VALUE_BYTES)
        {
            return;
        }
        if !sure || known.is_some() || mentions(name, script) > 1 {
            values.push(format!("${name}"));
        }
        self.variables.push(Rc::new((name.into(), values)));
    }

    /// Another shell sees only those that were exported.
    pub fn forget_variables(&mut self) {
        self.variables.clear();
    }
}

/// How often a name occurs other than to be expanded.
fn mentions(name: &str, script: &str) -> usize {
    let mentions = script.match_indices(name).filter(|(at, _)| {
        let (before, after) = (&script[..*at], &script[at + name.len()..]);
        let mut neighbours = before.bytes().next_back().into_iter().chain(after.bytes().next());
        let is_expanded = before.ends_with('$') || before.ends_with("${") && after.starts_with('}');
        !(is_expanded || neighbours.any(is_name_byte) || before.ends_with(['-', '/', '.']))
    });
    mentions.count()
}
