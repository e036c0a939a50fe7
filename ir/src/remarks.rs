//! What the optimiser did to the user's code, and the named reason for each thing that it did not do.

use crate::{Executable, Function, Inst, Site};
use std::fmt::{self, Display, Formatter};

pub struct Remark {
    /// Always in the user's code.
    pub site: Site,
    pub finding: Finding,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Finding {
    Done(Optimisation),
    Missed(Optimisation, Reason),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Optimisation {
    Inline,
    InlineBaseCase,
    UnrollRecursion,
    VersionLoop,
    VersionRecursion,
    DropBoundsCheck,
    DropNilTests,
    RemoveAllocation,
    DropOverflowCheck,
    UnboxWord,
    FuseModulo,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reason {
    TooLarge,
    CallerIsFull,
    Recursive,
    WideDispatch,
    HasLoop,
    NoCheapBaseCase,
    CallsOnEveryIteration,
    NotCounted,
    Conditional,
    BodyBranches,
    MayStoreNil,
    PassedToCall,
    Stored,
    Returned,
    MergedWithOthers,
    UsedWhole,
    Unbounded,
    ProductIsKept,
}

impl Display for Finding {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Finding::Done(optimisation) => write!(out, "{optimisation:?} done"),
            Finding::Missed(optimisation, reason) => write!(out, "{optimisation:?} missed, {reason:?}"),
        }
    }
}

impl Executable {
    /// Records a finding at the first of the sites that is in the user's code, or was inlined there.
    pub fn remark(&mut self, sites: impl IntoIterator<Item = Site>, finding: Finding) {
        let mut chains =
            sites.into_iter().flat_map(|site| std::iter::successors(Some(site), |&site| self.sites[site].caller));
        if let Some(site) = chains.find(|&site| self.sites[site].span.is_some()) {
            self.remarks.push(Remark { site, finding });
        }
    }

    pub fn remark_on(&mut self, func: &Function, inst: &Inst, finding: Finding) {
        self.remark([inst.site, func.site], finding);
    }
}
