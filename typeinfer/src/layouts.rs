//! Gives heap nodes their layouts. Nodes that no instruction can tell apart share one, and so can share code.

use crate::engine::Engine;
use crate::heap::{Kind, Node};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use ir::executable::{Content, Layout};
use ir::{HeapId, Member, Type, Types};
use rustc_hash::FxHashMap;

pub struct Layouts {
    pub types: Types,
    pub layouts: PrimaryMap<HeapId, Layout>,
    /// A node that has each layout.
    pub nodes: PrimaryMap<HeapId, HeapId>,
    /// For each representative node, its group of indistinguishable ones.
    groups: SecondaryMap<HeapId, u32>,
    of_group: FxHashMap<u32, HeapId>,
    of_type: SecondaryMap<Type, Option<Type>>,
}

impl Layouts {
    /// Starts from one group and splits until no two nodes in a group differ in the groups that they hold.
    pub fn new(engine: &Engine) -> Layouts {
        let mut groups = SecondaryMap::<HeapId, u32>::new();
        let mut count = 1;
        loop {
            let mut numbers = FxHashMap::default();
            let mut refined = groups.clone();
            for id in engine.heap.representatives() {
                let node = &engine.heap[id];
                let grouped = |member: &Member| match *member {
                    Member::Object(held) => Member::Object(HeapId::from_u32(groups[engine.heap.find(held)])),
                    other => other,
                };
                let mut held: Vec<_> = node
                    .slots
                    .iter()
                    .flat_map(|(&slot, watched)| {
                        engine.types[watched.ty].iter().map(move |member| (slot, grouped(member)))
                    })
                    .collect();
                held.retain(|(slot, _)| node.length.is_some() || !matches!(slot, crate::heap::Slot::Position(_)));
                held.sort_unstable();
                held.dedup();
                let mut unset: Vec<_> =
                    node.fields().map(|(field, _)| field).filter(|&field| node.may_be_unset(field)).collect();
                unset.sort_unstable();
                let next = numbers.len() as u32;
                refined[id] = *numbers
                    .entry((groups[id], node.kind, node.length, node.may_be_frozen, node.shares_storage(), held, unset))
                    .or_insert(next);
            }
            groups = refined;
            if std::mem::replace(&mut count, numbers.len()) >= numbers.len() {
                let (layouts, nodes) = (PrimaryMap::new(), PrimaryMap::new());
                return Layouts {
                    types: Types::default(),
                    layouts,
                    nodes,
                    groups,
                    of_group: FxHashMap::default(),
                    of_type: SecondaryMap::new(),
                };
            }
        }
    }

    pub fn member(&mut self, engine: &Engine, member: Member) -> Member {
        if let Member::Object(node) = member { Member::Object(self.layout(engine, node)) } else { member.widened() }
    }

    /// The typed counterpart of an inferred type.
    pub fn ty(&mut self, engine: &Engine, inferred: Type) -> Type {
        if let Some(known) = self.of_type[inferred] {
            return known;
        }
        let members: Vec<Member> = engine.types[inferred].iter().map(|&member| self.member(engine, member)).collect();
        let ty = self.types.set(members);
        self.of_type[inferred] = Some(ty);
        ty
    }

    /// The type in which a node keeps a field.
    pub fn field_type(&mut self, engine: &Engine, node: &Node, field: ir::Name) -> Type {
        let ty = self.ty(engine, node.slot(crate::heap::Slot::Named(field)));
        if node.may_be_unset(field) { self.types.union(ty, Type::UNSET) } else { ty }
    }

    fn layout(&mut self, engine: &Engine, id: HeapId) -> HeapId {
        let group = self.groups[engine.heap.find(id)];
        if let Some(&known) = self.of_group.get(&group) {
            return known;
        }
        let node = &engine.heap[id];
        let name = match node.kind {
            Kind::Cell => "cell".into(),
            _ => engine.program.index.display_name(engine.class_of(Member::Object(id))),
        };
        let layout = self.layouts.push(Layout {
            name,
            content: Content::Fields(Vec::new()),
            is_closure: matches!(node.kind, Kind::Closure(_)),
        });
        self.nodes.push(id);
        self.of_group.insert(group, layout);
        self.layouts[layout].content = match node.kind {
            Kind::Array(_) => Content::Elements(self.ty(engine, node.slot(crate::heap::Slot::Element))),
            _ => {
                Content::Fields(node.fields().map(|(field, _)| (field, self.field_type(engine, node, field))).collect())
            }
        };
        layout
    }
}
