//! The control-flow graph: block order, dominators and loops.

use crate::{BlockId, Function};
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

/// An edge, named by its source block and its position in [`Block::edges`](crate::Block::edges).
#[derive(Clone, Copy)]
pub struct Incoming {
    pub from: BlockId,
    pub position: usize,
    pub is_handler: bool,
}

pub type Predecessors = SecondaryMap<BlockId, SmallVec<Incoming, 2>>;

impl Function {
    /// Drops unreachable blocks and idle handlers, and numbers the rest in reverse postorder. An edge to
    /// a block that is not later is then a loop's back edge.
    pub fn sort_blocks(&mut self) {
        for block in self.blocks.values_mut().filter(|block| block.handler.is_some() && !block.may_throw()) {
            block.handler = None;
        }
        let mut postorder = Vec::with_capacity(self.blocks.len());
        let mut seen = SecondaryMap::<BlockId, bool>::with_capacity(self.blocks.len());
        let mut stack = vec![(self.entry, self.blocks[self.entry].edges().count())];
        seen[self.entry] = true;
        // Later edges are walked first, so that a branch's first target comes first in the result.
        while let Some((block, remaining)) = stack.last_mut() {
            let Some(position) = remaining.checked_sub(1) else {
                postorder.push(*block);
                stack.pop();
                continue;
            };
            *remaining = position;
            let target = self.blocks[*block].edges().nth(position).expect("counted").target;
            if !std::mem::replace(&mut seen[target], true) {
                stack.push((target, self.blocks[target].edges().count()));
            }
        }
        let mut sorted = PrimaryMap::with_capacity(postorder.len());
        let mut renamed = SecondaryMap::<BlockId, BlockId>::with_capacity(self.blocks.len());
        for &block in postorder.iter().rev() {
            renamed[block] = sorted.push(std::mem::take(&mut self.blocks[block]));
        }
        self.blocks = sorted;
        self.entry = renamed[self.entry];
        self.blocks
            .values_mut()
            .flat_map(|block| block.edges_mut())
            .for_each(|edge| edge.target = renamed[edge.target]);
    }

    pub fn predecessors(&self) -> Predecessors {
        let mut predecessors = Predecessors::with_capacity(self.blocks.len());
        for (from, block) in &self.blocks {
            for (position, edge) in block.edges().enumerate() {
                predecessors[edge.target].push(Incoming {
                    from,
                    position,
                    is_handler: position == block.exit.edges().len(),
                });
            }
        }
        predecessors
    }

    pub fn edge(&self, incoming: Incoming) -> &crate::Edge {
        self.blocks[incoming.from].edges().nth(incoming.position).expect("the edge exists")
    }

    /// Whether each block is the target of a back edge. The blocks must be sorted.
    pub fn loop_headers(&self) -> SecondaryMap<BlockId, bool> {
        let mut headers = SecondaryMap::new();
        for (from, block) in &self.blocks {
            block.edges().filter(|edge| edge.target <= from).for_each(|edge| headers[edge.target] = true);
        }
        headers
    }

    /// Whether each block is part of a cycle.
    pub fn in_loop(&self) -> SecondaryMap<BlockId, bool> {
        let mut in_loop = SecondaryMap::new();
        let graph = self.graph();
        for cycle in petgraph::algo::kosaraju_scc(&graph).into_iter().filter(|component| component.len() > 1) {
            cycle.into_iter().for_each(|node| in_loop[BlockId::new(node.index() / 2)] = true);
        }
        in_loop
    }

    /// Two nodes for each block, its start and its body, because a handler edge leaves from the start.
    fn graph(&self) -> DiGraph<(), ()> {
        let edges = self.blocks.iter().flat_map(|(id, block)| {
            let exits = block.exit.edges().iter().map(move |edge| (Point::Body(id), Point::Start(edge.target)));
            let handler = block.handler.iter().map(move |edge| (Point::Start(id), Point::Start(edge.target)));
            std::iter::once((Point::Start(id), Point::Body(id))).chain(exits).chain(handler)
        });
        DiGraph::from_edges(edges.map(|(from, to)| (from.node(), to.node())))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Point {
    /// Where a block's parameters are defined.
    Start(BlockId),
    /// Where its instructions are.
    Body(BlockId),
}

impl Point {
    fn node(self) -> NodeIndex {
        match self {
            Point::Start(block) => NodeIndex::new(block.index() * 2),
            Point::Body(block) => NodeIndex::new(block.index() * 2 + 1),
        }
    }
}

/// The dominator tree, numbered so that a query takes constant time.
pub struct Dominators {
    /// For each point, the range of preorder numbers in its subtree.
    subtrees: Vec<std::ops::Range<u32>>,
}

impl Dominators {
    pub fn of(func: &Function) -> Dominators {
        let graph = func.graph();
        let root = Point::Start(func.entry).node();
        let tree = simple_fast(&graph, root);
        let mut children = vec![SmallVec::<NodeIndex, 2>::new(); graph.node_count()];
        for node in graph.node_indices() {
            if let Some(parent) = tree.immediate_dominator(node) {
                children[parent.index()].push(node);
            }
        }
        let mut subtrees = vec![0..0; graph.node_count()];
        let mut stack = vec![root];
        let mut next = 1;
        while let Some(&node) = stack.last() {
            if let Some(child) = children[node.index()].pop() {
                subtrees[child.index()].start = next;
                next += 1;
                stack.push(child);
            } else {
                subtrees[node.index()].end = next;
                stack.pop();
            }
        }
        Dominators { subtrees }
    }

    /// A number that is larger for the points that this one dominates, which are numbered together.
    pub fn preorder(&self, point: Point) -> u32 {
        self.subtrees[point.node().index()].start
    }

    pub fn dominates(&self, above: Point, below: Point) -> bool {
        self.subtrees[above.node().index()].contains(&self.subtrees[below.node().index()].start)
    }
}
