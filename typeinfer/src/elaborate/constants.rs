//! Finds the instances that do nothing but give one value, such as `nil?` or `!`. They need no function.

use crate::engine::{Engine, InstanceId};
use cranelift_entity::SecondaryMap;
use ir::{Exit, Member, Op};

#[derive(Default)]
pub struct Constants {
    is_inert: SecondaryMap<InstanceId, Option<bool>>,
}

impl Constants {
    pub fn result(&mut self, engine: &Engine, id: InstanceId) -> Option<Member> {
        let member = engine.types.sole(engine.instances[id].result.ty)?;
        (member.is_single_valued() && self.is_inert(engine, id)).then_some(member)
    }

    /// Whether it always returns, and changes nothing.
    fn is_inert(&mut self, engine: &Engine, id: InstanceId) -> bool {
        if let Some(known) = self.is_inert[id] {
            return known;
        }
        self.is_inert[id] = Some(false);
        let is_inert = engine.live_blocks(id).all(|block| {
            matches!(block.exit, Some(Exit::Jump(_) | Exit::Branch(..) | Exit::Return(_)))
                && block.edges.iter().all(|edge| edge.target > block.id)
                && block.insts.iter().all(|inst| match inst.op {
                    Op::Call(_) => engine.links(id, inst).iter().all(|link| self.is_inert(engine, link.instance)),
                    _ if !engine.links(id, inst).is_empty() => false,
                    Op::Refine(_) | Op::Tuple | Op::Get(_) | Op::Has(_) => true,
                    ref op => op.is_removable(),
                })
        });
        self.is_inert[id] = Some(is_inert);
        is_inert
    }
}
