//! A set of small numbers that is quick to search upwards.

#[derive(Clone, Debug, Default)]
pub(super) struct BitSet {
    words: Vec<u64>,
    /// A bit for each word that is not zero, so that a search among thousands passes few words.
    summary: Vec<u64>,
    len: usize,
}

/// Within the word that holds `from`.
#[inline]
fn first_in_word(words: &[u64], from: usize) -> Option<usize> {
    let word = words.get(from / 64)? & u64::MAX << (from % 64);
    (word != 0).then(|| from / 64 * 64 + word.trailing_zeros() as usize)
}

impl BitSet {
    /// Makes room for the numbers below `end`.
    pub fn grow(&mut self, end: usize) {
        self.words.resize(end.div_ceil(64), 0);
        self.summary.resize(self.words.len().div_ceil(64), 0);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn has(&self, number: usize) -> bool {
        self.words[number / 64] & 1 << (number % 64) != 0
    }

    /// Says whether it was there.
    #[inline]
    pub fn set(&mut self, number: usize, is_there: bool) -> bool {
        let (word, bit) = (&mut self.words[number / 64], 1 << (number % 64));
        if (*word & bit != 0) == is_there {
            return is_there;
        }
        *word ^= bit;
        self.len = if is_there { self.len + 1 } else { self.len - 1 };
        // No search asks the summary for the first word.
        if number >= 64 && *word & !bit == 0 {
            self.summary[number / (64 * 64)] ^= 1 << (number / 64 % 64);
        }
        !is_there
    }

    #[inline]
    pub fn first_from(&self, from: usize) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        first_in_word(&self.words, from).or_else(|| self.first_after_word(from / 64))
    }

    fn first_after_word(&self, word: usize) -> Option<usize> {
        let mut starts = std::iter::once(word + 1).chain((word / 64 + 1..self.summary.len()).map(|index| index * 64));
        first_in_word(&self.words, 64 * starts.find_map(|start| first_in_word(&self.summary, start))?)
    }
}
