//! The actions that this process is at work on. A commit whose answer was lost can leave one
//! `applying` in its name that nothing is applying.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Cluster;

/// How many holds each action has.
#[derive(Clone, Default)]
pub struct Holds(Arc<Mutex<HashMap<String, usize>>>);

pub struct Hold {
    holds: Holds,
    action: String,
}

impl Cluster {
    /// Take it before the write that may start the action, and keep it until the outcome is stored.
    pub fn hold(&self, action: &str) -> Option<Hold> {
        self.is_shared().then(|| {
            *self.holds.counts().entry(action.to_owned()).or_default() += 1;
            Hold { holds: self.holds.clone(), action: action.to_owned() }
        })
    }

    pub fn is_holding(&self, action: &str) -> bool {
        self.holds.counts().contains_key(action)
    }
}

impl Holds {
    fn counts(&self) -> MutexGuard<'_, HashMap<String, usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut counts = self.holds.counts();
        if let Some(count @ 2..) = counts.remove(&self.action) {
            counts.insert(self.action.clone(), count - 1);
        }
    }
}
