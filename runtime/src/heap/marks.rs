//! One bit for each word of the heap, set at the start of every cell that has survived a collection.

use super::WORD;

const BITS: usize = u64::BITS as usize;

pub(super) struct Marks {
    base: usize,
    bits: Vec<u64>,
}

impl Marks {
    pub(super) const fn new() -> Marks {
        Marks { base: 0, bits: Vec::new() }
    }

    /// Grows to cover the heap from `base` up to `end`.
    pub(super) fn cover(&mut self, base: usize, end: usize) {
        self.base = base;
        self.bits.resize((end - base) / WORD / BITS, 0);
    }

    pub(super) fn clear(&mut self) {
        self.bits.fill(0);
    }

    /// Marks a cell. False if it was marked already, or lies outside the heap.
    #[inline]
    pub(super) fn insert(&mut self, cell: usize) -> bool {
        let (index, bit) = self.position(cell);
        match self.bits.get_mut(index) {
            Some(bits) if *bits >> bit & 1 == 0 => {
                *bits |= 1 << bit;
                true
            }
            _ => false,
        }
    }

    #[inline]
    pub(super) fn contains(&self, cell: usize) -> bool {
        let (index, bit) = self.position(cell);
        self.bits[index] >> bit & 1 != 0
    }

    /// The first marked cell from `start` on, or `end` if there is none before it.
    pub(super) fn next(&self, start: usize, end: usize) -> usize {
        let (mut index, bit) = self.position(start);
        let (last, _) = self.position(end - WORD);
        let mut bits = self.bits[index] >> bit << bit;
        while bits == 0 && index < last {
            index += 1;
            bits = self.bits[index];
        }
        end.min(self.base + (index * BITS + bits.trailing_zeros() as usize) * WORD)
    }

    /// How many cells are marked between two page boundaries.
    pub(super) fn count(&self, start: usize, end: usize) -> usize {
        self.bits[self.position(start).0..self.position(end).0].iter().map(|bits| bits.count_ones() as usize).sum()
    }

    #[inline]
    fn position(&self, address: usize) -> (usize, usize) {
        let word = address.wrapping_sub(self.base) / WORD;
        (word / BITS, word % BITS)
    }
}
