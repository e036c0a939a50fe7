//! The program's controls over the collector.

use abi::word::Word;

use crate::heap::{self, Collection};

export!(
    fn gc_collect(major: bool) {
        heap::collect(if major { Collection::Major } else { Collection::Minor });
    }

    fn gc_set_automatic(automatic: bool) -> bool {
        heap::set_automatic(automatic)
    }

    fn copy_graph(root: Word) -> Word {
        // SAFETY: generated code passes only live values.
        unsafe { heap::copy_graph(root) }
    }

    fn gc_count(major: bool) -> usize {
        let statistics = heap::statistics();
        if major { statistics.major_collections } else { statistics.minor_collections }
    }
);
