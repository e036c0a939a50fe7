//! Types: interned finite sets of members. The empty set means that no value ever arrives.

use crate::{ModuleId, Name};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

crate::ids! {
    Type "type";
    /// A heap node during inference, and a layout after it.
    HeapId "heap";
}

/// A fixnum, Float or Symbol known at compile time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Scalar {
    Integer(i64),
    FloatBits(u64),
    Symbol(Name),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Member {
    Integer,
    Float,
    String,
    Symbol,
    /// Only during inference, and only as the sole member of its type.
    Scalar(Scalar),
    Object(HeapId),
    /// A class, a module or the main object.
    Module(ModuleId),
    True,
    False,
    Nil,
    /// What a field or global holds before it is assigned. Ruby code never sees it.
    Unset,
    /// 64 bits that are no Ruby value. Only the optimiser makes them, and they share a type with nothing else.
    Raw,
}

impl Member {
    /// Forgets the value of a scalar.
    pub fn widened(self) -> Member {
        match self {
            Member::Scalar(Scalar::Integer(_)) => Member::Integer,
            Member::Scalar(Scalar::FloatBits(_)) => Member::Float,
            Member::Scalar(Scalar::Symbol(_)) => Member::Symbol,
            other => other,
        }
    }

    pub fn is_truthy(self) -> bool {
        !matches!(self, Member::Nil | Member::False)
    }

    /// Whether exactly one value belongs to it.
    pub fn is_single_valued(self) -> bool {
        use Member::*;
        !matches!(self, Integer | Float | String | Symbol | Object(_) | Raw)
    }

    pub fn from_bool(value: bool) -> Member {
        if value { Member::True } else { Member::False }
    }
}

impl Type {
    pub const EMPTY: Type = Type(0);
    pub const NIL: Type = Type(1);
    pub const TRUE: Type = Type(2);
    pub const FALSE: Type = Type(3);
    pub const BOOL: Type = Type(4);
    pub const INTEGER: Type = Type(5);
    pub const FLOAT: Type = Type(6);
    pub const STRING: Type = Type(7);
    pub const SYMBOL: Type = Type(8);
    pub const UNSET: Type = Type(9);
    pub const RAW: Type = Type(10);

    pub fn from_bool(value: bool) -> Type {
        if value { Type::TRUE } else { Type::FALSE }
    }

    /// The type of a test, given which of its outcomes can happen.
    pub fn from_outcomes(can_pass: bool, can_fail: bool) -> Type {
        [[Type::EMPTY, Type::FALSE], [Type::TRUE, Type::BOOL]][usize::from(can_pass)][usize::from(can_fail)]
    }
}

pub struct Types {
    sets: IndexSet<Rc<[Member]>, FxBuildHasher>,
    unions: FxHashMap<(Type, Type), Type>,
    /// The types of one member, which are asked for most.
    singles: FxHashMap<Member, Type>,
}

impl Default for Types {
    fn default() -> Self {
        use Member::*;
        let fixed: [&[Member]; 11] = [
            &[],
            &[Nil],
            &[True],
            &[False],
            &[True, False],
            &[Integer],
            &[Float],
            &[String],
            &[Symbol],
            &[Unset],
            &[Raw],
        ];
        Self {
            sets: fixed.into_iter().map(Rc::from).collect(),
            unions: FxHashMap::default(),
            singles: FxHashMap::default(),
        }
    }
}

impl std::ops::Index<Type> for Types {
    type Output = [Member];

    fn index(&self, ty: Type) -> &[Member] {
        &self.sets[ty.0 as usize]
    }
}

impl Types {
    pub fn of(&mut self, member: Member) -> Type {
        if let Some(&known) = self.singles.get(&member) {
            return known;
        }
        let single = self.intern_sorted(&[member]);
        self.singles.insert(member, single);
        single
    }

    pub fn set(&mut self, members: impl IntoIterator<Item = Member>) -> Type {
        let mut members: Vec<Member> = members.into_iter().collect();
        if members.iter().any(|member| *member != members[0]) {
            members.iter_mut().for_each(|member| *member = member.widened());
            members.sort_unstable();
        }
        members.dedup();
        self.intern_sorted(&members)
    }

    fn intern_sorted(&mut self, members: &[Member]) -> Type {
        Type(self.sets.get_index_of(members).unwrap_or_else(|| self.sets.insert_full(members.into()).0) as u32)
    }

    /// The members, in a form that can be held while the table grows.
    pub fn members(&self, ty: Type) -> Rc<[Member]> {
        self.sets[ty.0 as usize].clone()
    }

    pub fn union(&mut self, a: Type, b: Type) -> Type {
        if a == b || b == Type::EMPTY {
            return a;
        }
        if a == Type::EMPTY {
            return b;
        }
        if let Some(&known) = self.unions.get(&(a, b)) {
            return known;
        }
        let both = [&self[a], &self[b]].concat();
        let union = self.set(both);
        self.unions.insert((a, b), union);
        union
    }

    pub fn filter(&mut self, ty: Type, mut keep: impl FnMut(Member) -> bool) -> Type {
        let kept: Vec<Member> = self[ty].iter().copied().filter(|&member| keep(member)).collect();
        if kept.len() == self[ty].len() { ty } else { self.intern_sorted(&kept) }
    }

    pub fn intersection(&mut self, a: Type, b: Type) -> Type {
        if a == b {
            return a;
        }
        let allowed = self.members(b);
        self.filter(a, |member| allowed.binary_search(&member).is_ok())
    }

    pub fn without(&mut self, ty: Type, unwanted: Member) -> Type {
        self.filter(ty, |member| member != unwanted)
    }

    pub fn widened(&mut self, ty: Type) -> Type {
        match self.scalar(ty) {
            Some(Scalar::Integer(_)) => Type::INTEGER,
            Some(Scalar::FloatBits(_)) => Type::FLOAT,
            Some(Scalar::Symbol(_)) => Type::SYMBOL,
            None => ty,
        }
    }

    pub fn sole(&self, ty: Type) -> Option<Member> {
        match self[ty] {
            [member] => Some(member),
            _ => None,
        }
    }

    pub fn scalar(&self, ty: Type) -> Option<Scalar> {
        match self[ty] {
            [Member::Scalar(scalar)] => Some(scalar),
            _ => None,
        }
    }

    pub fn contains(&self, ty: Type, member: Member) -> bool {
        self[ty].binary_search(&member).is_ok()
    }

    pub fn is_subtype(&self, narrow: Type, wide: Type) -> bool {
        narrow == wide || self[narrow].iter().all(|&member| self.contains(wide, member))
    }

    pub fn overlap(&self, a: Type, b: Type) -> bool {
        self[a].iter().any(|&member| self.contains(b, member))
    }

    /// `true`, `false`, both or neither: how a value of this type can test.
    pub fn truthiness(&self, ty: Type) -> Type {
        Type::from_outcomes(self[ty].iter().any(|m| m.is_truthy()), self[ty].iter().any(|m| !m.is_truthy()))
    }

    /// `true`, `false` or both: whether values of these types can be the same object. Heap members
    /// never count as distinct, because inference may yet unify them.
    pub fn sameness(&self, a: Type, b: Type) -> Type {
        let may_match = |x: Member, y: Member| match (x, y) {
            (Member::Object(_), Member::Object(_)) => true,
            (Member::Scalar(x), Member::Scalar(y)) => x == y,
            _ => x.widened() == y.widened(),
        };
        let can_pass = self[a].iter().any(|&x| self[b].iter().any(|&y| may_match(x, y)));
        let must_pass = a == b && self.sole(a).is_some_and(Member::is_single_valued);
        Type::from_outcomes(can_pass, !must_pass)
    }

    pub fn heap_ids(&self, ty: Type) -> impl Iterator<Item = HeapId> + '_ {
        self[ty].iter().filter_map(|member| if let Member::Object(id) = member { Some(*id) } else { None })
    }

    /// Every type interned so far, oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = Type> + use<> {
        (0..self.sets.len() as u32).map(Type)
    }
}
