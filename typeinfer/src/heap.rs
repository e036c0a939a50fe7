//! Heap nodes: each stands for a set of objects and owns the types of their fields or elements.

use crate::engine::{BodyId, Engine, Reader, Watched};
use crate::link::Context;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use ena::unify::{InPlaceUnificationTable, UnifyKey};
use indexmap::IndexMap;
use ir::{FuncId, HeapId, Member, ModuleId, Name, Scalar, Type, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::RefCell;

/// How many nodes of one kind a type keeps apart.
const MOST_NODES_OF_A_KIND: usize = 4;
/// The longest array literal that has a type for each position.
pub const LONGEST_TUPLE: usize = 8;
/// The field in which an object holds its class, if that was made at run time.
pub const MADE_CLASS: &str = "%@made_class";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Object(ModuleId),
    Array(ModuleId),
    Closure(FuncId),
    Cell,
    /// The instance variables of a module or the main object. It is never a member of a type.
    Statics(ModuleId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Named(Name),
    /// Every element of an array.
    Element,
    Position(usize),
}

pub struct Node {
    pub kind: Kind,
    /// Where it was made; `None` if it stands for a whole class.
    pub context: Option<Context>,
    pub slots: IndexMap<Slot, Watched, FxBuildHasher>,
    /// For a tuple.
    pub length: Option<usize>,
    pub may_be_frozen: bool,
    /// For an array: whether any element, once in place, can be replaced or moved.
    pub is_overwritten: bool,
    /// For an array: whether it is a slice, or has one taken.
    pub is_sliced: bool,
    /// The fields that are assigned wherever an object gets out of its constructor; `None` if none has yet.
    pub assigned_on_escape: Option<FxHashSet<Name>>,
    pub read_early: FxHashSet<Name>,
    /// The fields that may be assigned in any order, which the program can ask for. Each object records it.
    pub ranked: Vec<Name>,
    /// The steps that depend on anything above but a slot's type.
    pub readers: Vec<Reader>,
}

impl Node {
    pub fn may_be_unset(&self, field: Name) -> bool {
        self.read_early.contains(&field)
            || self.assigned_on_escape.as_ref().is_some_and(|assigned| !assigned.contains(&field))
    }

    /// Whether these arrays may share their storage with slices, because no one could tell.
    pub fn shares_storage(&self) -> bool {
        self.is_sliced && !self.is_overwritten
    }

    pub fn slot(&self, slot: Slot) -> Type {
        self.slots.get(&slot).map_or(Type::EMPTY, |watched| watched.ty)
    }

    /// The fields that are assigned anywhere, in the order that the assignments were found.
    pub fn fields(&self) -> impl Iterator<Item = (Name, Type)> {
        self.slots.iter().filter_map(|(slot, watched)| match slot {
            Slot::Named(name) if watched.ty != Type::EMPTY => Some((*name, watched.ty)),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
struct NodeKey(u32);

impl UnifyKey for NodeKey {
    type Value = ();

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Self {
        NodeKey(index)
    }

    fn tag() -> &'static str {
        "node"
    }
}

/// The allocating instruction and its context.
type Birthplace = (Context, BodyId, Value);

#[derive(Default)]
pub struct Heap {
    nodes: PrimaryMap<HeapId, Node>,
    /// Finding compresses paths, which no caller can observe.
    sets: RefCell<InPlaceUnificationTable<NodeKey>>,
    named: FxHashMap<(Kind, Option<Birthplace>), HeapId>,
    noted: SecondaryMap<Type, bool>,
    /// Nodes of one kind that have shared a type.
    sharing: Vec<Vec<HeapId>>,
}

impl Heap {
    pub fn find(&self, id: HeapId) -> HeapId {
        HeapId::from_u32(self.sets.borrow_mut().find(NodeKey(id.as_u32())).0)
    }

    pub fn canonical(&self, member: Member) -> Member {
        if let Member::Object(id) = member { Member::Object(self.find(id)) } else { member }
    }

    pub fn representatives(&self) -> impl Iterator<Item = HeapId> {
        self.nodes.keys().filter(|&id| self.find(id) == id)
    }

    /// The node with this name. `length` counts only if it is new.
    pub fn node(&mut self, kind: Kind, birthplace: Option<Birthplace>, length: Option<usize>) -> HeapId {
        *self.named.entry((kind, birthplace)).or_insert_with(|| {
            self.sets.get_mut().new_key(());
            self.nodes.push(Node {
                kind,
                context: birthplace.map(|(context, ..)| context),
                slots: IndexMap::default(),
                length,
                may_be_frozen: false,
                is_overwritten: false,
                is_sliced: false,
                assigned_on_escape: matches!(kind, Kind::Statics(_)).then(FxHashSet::default),
                read_early: FxHashSet::default(),
                ranked: Vec::new(),
                readers: Vec::new(),
            })
        })
    }

    pub fn existing(&self, kind: Kind) -> Option<HeapId> {
        self.named.get(&(kind, None)).copied()
    }

    /// The node, after noting that the step depends on it.
    pub fn watch(&mut self, id: HeapId, reader: Reader) -> &Node {
        let node = &mut self[id];
        if node.readers.last() != Some(&reader) {
            node.readers.push(reader);
        }
        node
    }

    pub fn read(&mut self, id: HeapId, slot: Slot, reader: Reader) -> Type {
        self[id].slots.entry(slot).or_default().read(reader)
    }
}

impl std::ops::Index<HeapId> for Heap {
    type Output = Node;

    fn index(&self, id: HeapId) -> &Node {
        &self.nodes[self.find(id)]
    }
}

impl std::ops::IndexMut<HeapId> for Heap {
    fn index_mut(&mut self, id: HeapId) -> &mut Node {
        let id = self.find(id);
        &mut self.nodes[id]
    }
}

impl Engine {
    pub fn canonical(&mut self, ty: Type) -> Type {
        if self.types.heap_ids(ty).all(|id| self.heap.find(id) == id) {
            return ty;
        }
        let members = self.types.members(ty);
        self.types.set(members.iter().map(|&member| self.heap.canonical(member)))
    }

    pub fn class_of(&self, member: Member) -> ModuleId {
        match member.widened() {
            Member::Integer => ModuleId::INTEGER,
            Member::Float => ModuleId::FLOAT,
            Member::String => ModuleId::STRING,
            Member::Symbol => ModuleId::SYMBOL,
            Member::True => ModuleId::TRUE,
            Member::False => ModuleId::FALSE,
            Member::Module(module) => self.program.index.singleton(module),
            Member::Object(id) => match self.heap[id].kind {
                Kind::Object(class) | Kind::Array(class) => class,
                Kind::Closure(_) => ModuleId::PROC,
                Kind::Cell | Kind::Statics(_) => ModuleId::BASIC_OBJECT,
            },
            Member::Nil | Member::Unset | Member::Raw | Member::Scalar(_) => ModuleId::NIL,
        }
    }

    pub fn write(&mut self, id: HeapId, slot: Slot, ty: Type) {
        let node = &mut self.heap[id];
        // The fields of a class grow as a program is explored, and those of a closure are made with it.
        if node.slot(slot) == Type::EMPTY
            && ty != Type::EMPTY
            && matches!(node.kind, Kind::Object(_) | Kind::Statics(_))
        {
            self.reshape(id, |node| {
                // Keeps the fields in the order of assignment rather than of first mention.
                let watched = node.slots.shift_remove(&slot).unwrap_or_default();
                node.slots.insert(slot, watched);
                true
            });
        }
        let woken = self.heap[id].slots.entry(slot).or_default().grow(&mut self.types, ty);
        self.wake(woken);
    }

    /// Changes something other than a slot's type. `change` says whether it did.
    pub fn reshape(&mut self, id: HeapId, change: impl FnOnce(&mut Node) -> bool) {
        let node = &mut self.heap[id];
        if change(node) {
            let woken = std::mem::take(&mut node.readers);
            self.wake(woken);
        }
    }

    /// Whether a container in the type was made in the context or below it.
    pub fn is_made_within(&self, ty: Type, context: Context) -> bool {
        self.types
            .heap_ids(ty)
            .filter_map(|id| self.heap[id].context)
            .any(|made| self.contexts.path(made).any(|each| each == context))
    }

    /// Records that a value can hold all these nodes, and merges them if there are too many.
    pub fn note_sharing(&mut self, ty: Type) {
        if self.types[ty].len() < 2 || std::mem::replace(&mut self.heap.noted[ty], true) {
            return;
        }
        let sort = |id: HeapId| (self.heap[id].kind, self.literal_symbol(id));
        let mut nodes: Vec<_> = self.types.heap_ids(ty).map(|id| (sort(id), self.heap.find(id))).collect();
        nodes.sort_unstable();
        nodes.dedup();
        for group in nodes.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
            let mut group: Vec<HeapId> = group.iter().map(|&(_, id)| id).collect();
            if group.len() > MOST_NODES_OF_A_KIND {
                self.unify_within(&mut group);
            }
            if group.len() > MOST_NODES_OF_A_KIND {
                group.iter().for_each(|&id| self.unify(group[0], id));
            } else {
                self.heap.sharing.push(group);
            }
        }
    }

    /// The method that an Enumerator or a Symbol's Proc calls. Were nodes with different ones merged for being too
    /// many, that call would reach every method that the program spells.
    fn literal_symbol(&self, id: HeapId) -> Option<Name> {
        self.heap[id].fields().find_map(|(_, ty)| match self.types.scalar(ty)? {
            Scalar::Symbol(name) => Some(name),
            _ => None,
        })
    }

    /// Merges the nodes that share a type and agree on their contents. Says whether there were any.
    pub fn unify_agreeing(&mut self) -> bool {
        let mut groups = std::mem::take(&mut self.heap.sharing);
        let merged = groups.iter_mut().fold(false, |merged, group| self.unify_within(group) | merged);
        groups.retain(|group| group.len() > 1);
        groups.sort_unstable();
        groups.dedup();
        self.heap.sharing = groups;
        merged
    }

    /// Merges the nodes that agree, and leaves one of each in the list.
    fn unify_within(&mut self, group: &mut Vec<HeapId>) -> bool {
        let mut merged = false;
        for id in std::mem::take(group) {
            match group.iter().find(|&&kept| self.agree(kept, id, &mut FxHashMap::default())) {
                Some(&kept) => {
                    merged |= self.heap.find(kept) != self.heap.find(id);
                    self.unify(kept, id);
                }
                None => group.push(id),
            }
        }
        merged
    }

    /// Whether merging would tell the holders of neither node about a new class, `nil` apart. A pair is taken to agree
    /// while it is being compared, and each is compared only once.
    fn agree(&self, a: HeapId, b: HeapId, verdicts: &mut FxHashMap<(HeapId, HeapId), bool>) -> bool {
        let (a, b) = (self.heap.find(a), self.heap.find(b));
        let pair = (a.min(b), a.max(b));
        let (a, b) = (&self.heap.nodes[a], &self.heap.nodes[b]);
        if pair.0 == pair.1 || a.kind != b.kind {
            return pair.0 == pair.1;
        }
        if let Some(&known) = verdicts.get(&pair) {
            return known;
        }
        verdicts.insert(pair, true);
        let is_compared =
            |slot: &&Slot| !matches!(slot, Slot::Position(_)) || a.length.is_some() && a.length == b.length;
        let members = |ty: Type| self.types[ty].iter().copied().filter(|&member| member != Member::Nil);
        let mut covers = |wide: Type, narrow: Type| {
            members(narrow).all(|member| match member {
                _ if self.types.contains(wide, member) => true,
                Member::Object(id) => self.types.heap_ids(wide).any(|other| self.agree(other, id, verdicts)),
                _ => false,
            })
        };
        let agrees = a.slots.keys().filter(is_compared).all(|&slot| {
            let [x, y] = [a, b].map(|node| node.slot(slot));
            x == y || members(x).next().is_none() || members(y).next().is_none() || covers(y, x) && covers(x, y)
        });
        verdicts.insert(pair, agrees);
        agrees
    }

    fn unify(&mut self, a: HeapId, b: HeapId) {
        let (a, b) = (self.heap.find(a), self.heap.find(b));
        if a == b {
            return;
        }
        self.heap.sets.get_mut().union(NodeKey(a.as_u32()), NodeKey(b.as_u32()));
        let (kept, lost) = if self.heap.find(a) == a { (a, b) } else { (b, a) };
        let lost = &mut self.heap.nodes[lost];
        let (slots, readers) = (std::mem::take(&mut lost.slots), std::mem::take(&mut lost.readers));
        let (length, may_be_frozen) = (lost.length, lost.may_be_frozen);
        let (is_overwritten, is_sliced) = (lost.is_overwritten, lost.is_sliced);
        let (assigned, read_early) = (lost.assigned_on_escape.take(), std::mem::take(&mut lost.read_early));
        self.wake(readers);
        self.reshape(kept, |node| {
            node.length = node.length.filter(|_| node.length == length);
            node.may_be_frozen |= may_be_frozen;
            node.is_overwritten |= is_overwritten;
            node.is_sliced |= is_sliced;
            node.read_early.extend(read_early);
            assigned.into_iter().for_each(|assigned| _ = node.escapes_with(&assigned));
            true
        });
        for (slot, watched) in slots {
            self.write(kept, slot, watched.ty);
            self.wake(watched.readers);
        }
    }
}
