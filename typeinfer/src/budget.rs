//! Refuses a program whose types would take minutes and gigabytes to settle.

use crate::engine::{Body, Engine};
use ir::source::Diagnostic;
use std::collections::BTreeMap;

/// The limit is granted again for this many steps of the user's code, so that size alone never spends the budget.
const USER_STEPS_PER_GRANT: u64 = 75_000;

pub struct Budget {
    limit: u64,
    /// Once it is zero, work has been dropped, so it stays zero.
    steps_left: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Budget {
        Budget { limit, steps_left: limit }
    }

    pub fn allow_for(&mut self, body: &Body) {
        if body.is_users && !self.is_spent() {
            let share = self.limit.saturating_mul(body.steps.len() as u64) / USER_STEPS_PER_GRANT;
            self.steps_left = self.steps_left.saturating_add(share);
        }
    }

    /// Pays for one step, if it can.
    pub fn spend(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.steps_left == 0
    }
}

/// Points at the call that led to the most instances.
pub fn refusal(engine: &Engine) -> Diagnostic {
    let sites = engine.instances.values().map(|instance| engine.contexts.user_site(instance.context));
    let mut counts = BTreeMap::<_, usize>::new();
    sites.filter_map(|site| engine.program.sites[site].span).for_each(|span| *counts.entry(span).or_default() += 1);
    let busiest = counts.into_iter().max_by_key(|&(_, count)| count).map(|(span, _)| span);
    let help = "a computed `send` or `const_get`, or `Marshal.load`, can give objects of every class: \
                choose among literal names with `case`, or raise --inference-limit";
    let message = "inferring this many combinations of types is not supported";
    Diagnostic { help: Some(help.into()), ..Diagnostic::error(message, busiest) }
}
