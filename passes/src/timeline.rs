//! Decides whether a definition is settled: made before anything can look for it.
//!
//! Lowering visits top-level statements in the order that they run, and reports each name that they
//! mention. A method's own mentions count once its name has been mentioned and its module *exposed*, that
//! is, once running code can hold the module or one of its instances. This goes by names alone, so it may
//! think that something is used when it is not. That only costs a guard.

use ir::index::Index;
use ir::{ModuleId, Name};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mention {
    Name(Name),
    /// A constant that is read as `Scope::Name`.
    Scoped(Name),
    /// A computed method name, or reflection over methods.
    AnyMethod,
    /// A computed constant name, or reflection over constants.
    AnyConstant,
    Module(ModuleId),
    /// A change at run time to a method of this name, or of any.
    Changed(Option<Name>),
}

#[derive(Default)]
pub struct Timeline {
    seen: FxHashSet<Mention>,
    /// What else each mention would bring in.
    dormant: FxHashMap<Mention, Vec<Consequence>>,
    /// The mentions of each method that is being lowered, innermost last.
    open_methods: Vec<Vec<Mention>>,
}

enum Consequence {
    Mentions(Vec<Mention>),
    /// A method's body, which also needs its module to be exposed.
    Body(ModuleId, Vec<Mention>),
}

impl Timeline {
    pub fn mention(&mut self, mention: Mention) {
        match self.open_methods.last_mut() {
            Some(body) => body.push(mention),
            None => self.happen(Consequence::Mentions(vec![mention])),
        }
    }

    pub fn open_method(&mut self) {
        self.open_methods.push(Vec::new());
    }

    pub fn close_method(&mut self, owner: ModuleId, name: Name) {
        let body = self.open_methods.pop().expect("a method is open");
        self.add_body(owner, name, body);
    }

    pub fn add_body(&mut self, owner: ModuleId, name: Name, body: Vec<Mention>) {
        self.when(Mention::AnyMethod, Consequence::Mentions(vec![Mention::Name(name)]));
        self.when(Mention::Name(name), Consequence::Body(owner, body));
    }

    /// Records that the constant gives access to the module.
    pub fn bind(&mut self, constant: Name, module: ModuleId) {
        self.implies(Mention::Name(constant), module);
        self.implies(Mention::AnyConstant, module);
    }

    /// Records that whoever reaches `first` reaches the module too.
    pub fn implies(&mut self, first: Mention, module: ModuleId) {
        self.when(first, Consequence::Mentions(vec![Mention::Module(module)]));
    }

    /// Counts a mention from now on, whatever is being lowered.
    pub fn assume(&mut self, mention: Mention) {
        self.happen(Consequence::Mentions(vec![mention]));
    }

    pub fn method_is_unused(&self, owner: ModuleId, name: Name) -> bool {
        !self.is_exposed(owner)
            || !(self.seen.contains(&Mention::Name(name)) || self.seen.contains(&Mention::AnyMethod))
    }

    /// Whether the code so far may have changed what the index says of the method.
    pub fn may_have_changed(&self, owner: ModuleId, name: Name) -> bool {
        self.seen.contains(&Mention::Changed(Some(name)))
            || self.seen.contains(&Mention::Changed(None)) && self.is_exposed(owner)
    }

    pub fn constant_is_unused(&self, name: Name) -> bool {
        !self.seen.contains(&Mention::Name(name)) && !self.seen.contains(&Mention::AnyConstant)
    }

    /// Whether nothing so far could tell if the constant were private.
    pub fn privacy_is_unused(&self, name: Name) -> bool {
        !self.seen.contains(&Mention::Scoped(name)) && !self.seen.contains(&Mention::AnyConstant)
    }

    /// Whether nothing so far could tell if `target` already had the mixin.
    pub fn mixin_is_unused(&self, index: &Index, target: ModuleId, mixin: ModuleId) -> bool {
        let is_unused = |module: ModuleId| {
            !self.is_exposed(module)
                && index[module].methods.keys().all(|&name| self.method_is_unused(target, name))
                && index[module].constants.keys().all(|&name| self.constant_is_unused(name))
        };
        !self.is_exposed(target)
            || !self.seen.contains(&Mention::AnyMethod)
                && index.ancestors(mixin).iter().all(|each| is_unused(each.module))
    }

    fn is_exposed(&self, module: ModuleId) -> bool {
        self.seen.contains(&Mention::Module(module))
    }

    fn when(&mut self, trigger: Mention, consequence: Consequence) {
        if self.seen.contains(&trigger) {
            self.happen(consequence);
        } else {
            self.dormant.entry(trigger).or_default().push(consequence);
        }
    }

    fn happen(&mut self, consequence: Consequence) {
        let mut pending = vec![consequence];
        while let Some(next) = pending.pop() {
            match next {
                Consequence::Body(owner, body) if !self.is_exposed(owner) => {
                    self.dormant.entry(Mention::Module(owner)).or_default().push(Consequence::Mentions(body));
                }
                Consequence::Body(_, mentions) | Consequence::Mentions(mentions) => {
                    for mention in mentions {
                        if self.seen.insert(mention) {
                            pending.extend(self.dormant.remove(&mention).into_iter().flatten());
                        }
                    }
                }
            }
        }
    }
}
