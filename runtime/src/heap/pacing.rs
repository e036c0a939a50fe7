//! Decides when to collect, and whether to collect the old objects too.
//!
//! The allowance between collections is small enough to stay in the processor's cache while little
//! survives, and grows with whatever makes a collection slow, so their share of the time is bounded.

const MIN_ALLOWANCE: usize = 1 << 20;
/// Survivors may raise the allowance until the heap is a sixth over the old objects' limit, or to this if that is more.
const SMALL_HEAP_ALLOWANCE: usize = 4 << 20;
/// The allowance aims for one byte in this many to survive.
const SURVIVAL_RATIO: usize = 32;
/// Every collection visits every span, so the allowance is at least this fraction of the old objects.
const OLD_FRACTION: usize = 8;
/// Old objects may grow by half between major collections, and may always grow by this much.
const MIN_OLD_GROWTH: usize = 512 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Collection {
    /// Frees only objects allocated since the last collection.
    Minor,
    Major,
}

#[derive(Clone, Copy, Default)]
pub struct Statistics {
    pub minor_collections: usize,
    pub major_collections: usize,
    /// The bytes that survived the last collection.
    pub old_bytes: usize,
}

pub(super) struct Pacing {
    pub(super) statistics: Statistics,
    allocated: usize,
    allowance: usize,
    old_limit: usize,
}

impl Pacing {
    pub(super) const fn new() -> Pacing {
        let statistics = Statistics { minor_collections: 0, major_collections: 0, old_bytes: 0 };
        Pacing { statistics, allocated: 0, allowance: MIN_ALLOWANCE, old_limit: MIN_OLD_GROWTH }
    }

    pub(super) fn count(&mut self, bytes: usize) {
        self.allocated += bytes;
    }

    /// The collection to run before allocating `bytes` more.
    pub(super) fn due(&self, bytes: usize) -> Option<Collection> {
        let kind = if self.statistics.old_bytes > self.old_limit { Collection::Major } else { Collection::Minor };
        (self.allocated + bytes > self.allowance).then_some(kind)
    }

    /// `root_bytes` is how much was read of the stack, the globals and the remembered objects.
    pub(super) fn record(&mut self, kind: Collection, old_bytes: usize, root_bytes: usize) {
        let wanted = match kind {
            Collection::Minor => {
                self.statistics.minor_collections += 1;
                let survived = old_bytes.saturating_sub(self.statistics.old_bytes);
                (survived * SURVIVAL_RATIO).max(self.allowance - self.allowance / 8)
            }
            Collection::Major => {
                self.statistics.major_collections += 1;
                self.old_limit = old_bytes + MIN_OLD_GROWTH.max(old_bytes / 2);
                self.allowance
            }
        };
        let floor = MIN_ALLOWANCE.max(old_bytes / OLD_FRACTION).max(root_bytes);
        let room = (self.old_limit + self.old_limit / 6).saturating_sub(old_bytes);
        self.allowance = wanted.min(SMALL_HEAP_ALLOWANCE.max(room)).max(floor);
        self.statistics.old_bytes = old_bytes;
        self.allocated = 0;
    }
}
