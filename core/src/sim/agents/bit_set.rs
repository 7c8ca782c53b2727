//! A set of small numbers that is quick to search upwards.

#[derive(Debug, Default)]
pub(super) struct BitSet {
    words: Vec<u64>,
    len: usize,
}

impl BitSet {
    /// For the numbers below `end`.
    pub fn new(end: usize) -> Self {
        Self { words: vec![0; end.div_ceil(64)], len: 0 }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Says whether it was there.
    #[inline]
    pub fn set(&mut self, number: usize, is_there: bool) -> bool {
        let (word, bit) = (&mut self.words[number / 64], 1 << (number % 64));
        let was_there = *word & bit != 0;
        *word = if is_there { *word | bit } else { *word & !bit };
        self.len = self.len + usize::from(is_there) - usize::from(was_there);
        was_there
    }

    #[inline]
    pub fn first_from(&self, from: usize) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let mut index = from / 64;
        let mut word = self.words.get(index)? & u64::MAX << (from % 64);
        while word == 0 {
            index += 1;
            word = *self.words.get(index)?;
        }
        Some(index * 64 + word.trailing_zeros() as usize)
    }
}
