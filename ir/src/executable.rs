//! A whole program in typed SSA: only what can run, with every call direct.
//!
//! Wherever a value flows into a parameter, field, element, global or result, it takes that place's type
//! implicitly.

use crate::names::Names;
use crate::source::Sites;
use crate::{FuncId, Function, GlobalId, HeapId, Member, Name, Op, Type, Types};
use cranelift_entity::PrimaryMap;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub struct Executable {
    pub names: Names,
    pub sites: Sites,
    pub types: Types,
    pub layouts: PrimaryMap<HeapId, Layout>,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub functions: PrimaryMap<FuncId, Function>,
    /// Takes nothing and gives the exit status.
    pub entry: FuncId,
    /// Takes nothing and raises `SystemStackError`.
    pub stack_overflow: FuncId,
    /// Everything that is thrown anywhere.
    pub thrown: Type,
    /// The only places that can hold a bignum, once that is known.
    pub bignum_places: Option<FxHashSet<Place>>,
    /// What the optimiser did to the user's code, and what it could not do.
    pub remarks: Vec<crate::remarks::Remark>,
}

/// Somewhere in memory that holds a Ruby value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Field(HeapId, u32),
    Element(HeapId),
    Global(GlobalId),
}

pub struct Layout {
    /// For people.
    pub name: String,
    pub content: Content,
    pub is_closure: bool,
}

pub enum Content {
    Fields(Vec<(Name, Type)>),
    Elements(Type),
}

#[derive(Clone, Copy)]
pub struct Global {
    pub ty: Type,
    pub initial: Option<Member>,
}

pub type CallGraph = DiGraphMap<FuncId, (), FxBuildHasher>;

impl Layout {
    pub fn fields(&self) -> &[(Name, Type)] {
        match &self.content {
            Content::Fields(fields) => fields,
            Content::Elements(_) => &[],
        }
    }

    /// Whether it is the home of a variable that closures share.
    pub fn is_cell(&self, names: &Names) -> bool {
        matches!(self.fields(), [(name, _)] if &names[*name] == crate::program::CELL_CONTENT)
    }

    pub fn element(&self) -> Option<Type> {
        match self.content {
            Content::Fields(_) => None,
            Content::Elements(element) => Some(element),
        }
    }
}

impl Function {
    /// The function called at each call site.
    pub fn callees(&self) -> impl Iterator<Item = FuncId> {
        self.insts().filter_map(|inst| if let Op::Invoke(callee) = inst.op { Some(callee) } else { None })
    }
}

impl Executable {
    pub fn place_type(&self, place: Place) -> Type {
        match place {
            Place::Field(layout, field) => self.layouts[layout].fields()[field as usize].1,
            Place::Element(layout) => self.layouts[layout].element().expect("an array's layout"),
            Place::Global(global) => self.globals[global].ty,
        }
    }

    /// Whether the user wrote it, and not the prelude or the compiler.
    pub fn is_users(&self, func: &Function) -> bool {
        self.sites[func.site].span.is_some()
    }

    /// The calls among the functions that can run.
    pub fn call_graph(&self) -> CallGraph {
        let mut graph = CallGraph::default();
        let mut pending = vec![graph.add_node(self.stack_overflow), graph.add_node(self.entry)];
        while let Some(caller) = pending.pop() {
            for callee in self.functions[caller].callees() {
                if !graph.contains_node(callee) {
                    pending.push(callee);
                }
                graph.add_edge(caller, callee, ());
            }
        }
        graph
    }
}
