//! Finds the name that was probably meant, without measuring the distance to every name.
//!
//! Names that start alike share the rows of the edit-distance table, and a branch is left as soon as nothing in it
//! can beat the best name so far.

use std::iter::successors;

use super::Name;
use super::name::most_slips;

/// The first node is the root, so no child or sibling has the index 0.
#[derive(Debug)]
pub(super) struct NameTrie(Vec<Node>);

#[derive(Debug, Default)]
struct Node {
    letter: char,
    newest_child: u32,
    older_sibling: u32,
    /// The position of the first name that ends here.
    ending: Option<u32>,
    /// The position of the first name that passes through here, and the range of the lengths of all that do.
    first: u32,
    shortest: u32,
    longest: u32,
}

impl NameTrie {
    /// In bytes. A search keeps a table whose size is the square of this.
    pub const LONGEST_WANTED: usize = 256;

    pub fn of(names: &[Name]) -> Self {
        let mut trie = Self(vec![Node::default()]);
        for (position, name) in (0..).zip(names) {
            let (length, mut at) = (name.key().chars().count() as u32, 0);
            for letter in name.key().chars() {
                let known = trie.children(at).find(|&child| trie.0[child].letter == letter);
                at = known.unwrap_or_else(|| {
                    let child = trie.0.len();
                    let older_sibling = std::mem::replace(&mut trie.0[at].newest_child, child as u32);
                    trie.0.push(Node { letter, older_sibling, first: position, shortest: length, ..Node::default() });
                    child
                });
                let node = &mut trie.0[at];
                (node.shortest, node.longest) = (node.shortest.min(length), node.longest.max(length));
            }
            trie.0[at].ending.get_or_insert(position);
        }
        trie
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(self.0[node].newest_child as usize), |&child| Some(self.0[child].older_sibling as usize))
            .take_while(|&child| child != 0)
    }

    /// The position of the nearest of `names`, which the trie was built from. Of equals, the first wins.
    pub fn nearest(&self, wanted: &Name, names: &[Name]) -> Option<usize> {
        let wanted: Vec<char> = wanted.key().chars().collect();
        let slips = most_slips(wanted.len());
        let fits = |position: u32| names[position as usize].as_str().chars().count().abs_diff(wanted.len()) <= slips;
        let furthest = slips.min(wanted.len().checked_sub(1)?);
        // Most slips are of one letter, and a narrow search is far cheaper than a wide one.
        let mut reach = 1;
        loop {
            let found = self.search(&wanted, reach.min(furthest), fits);
            if found.is_some() || reach >= furthest {
                return found;
            }
            reach *= 2;
        }
    }

    /// By the optimal string alignment distance, which has to be at most `reach`.
    fn search(&self, wanted: &[char], reach: usize, fits: impl Fn(u32) -> bool) -> Option<usize> {
        let width = wanted.len() + 1;
        // One row for the root, and one for each letter on the way to the node in hand.
        let (mut table, mut letters) = (Vec::from_iter(0..width), Vec::new());
        let mut best = (reach + 1, 0);
        let mut pending: Vec<(usize, usize)> = self.children(0).map(|child| (child, 1)).collect();
        while let Some((at, depth)) = pending.pop() {
            let node = &self.0[at];
            letters.truncate(depth - 1);
            letters.push(node.letter);
            table.truncate(depth * width);
            add_row(&mut table, &letters, wanted);
            let row = &table[depth * width..];
            if let Some(position) = node.ending
                && (row[wanted.len()], position) < best
                && fits(position)
            {
                best = (row[wanted.len()], position);
            }
            // Each letter by which the rests of two names differ in length is one more edit.
            let (fewest, most) = (node.shortest as usize - depth, node.longest as usize - depth);
            let at_least = |(rest, distance): (usize, &usize)| distance + rest.abs_diff(rest.clamp(fewest, most));
            if row.iter().rev().enumerate().map(at_least).any(|distance| (distance, node.first) < best) {
                pending.extend(self.children(at).map(|child| (child, depth + 1)));
            }
        }
        (best.0 <= reach).then_some(best.1 as usize)
    }
}

/// Adds the distances from `letters` to each start of `wanted`.
fn add_row(table: &mut Vec<usize>, letters: &[char], wanted: &[char]) {
    let (width, depth) = (wanted.len() + 1, letters.len());
    let letter = letters[depth - 1];
    table.push(depth);
    for (column, &other) in wanted.iter().enumerate() {
        let here = table.len();
        let replaced = table[here - width - 1] + usize::from(letter != other);
        let mut distance = replaced.min(table[here - 1] + 1).min(table[here - width] + 1);
        if depth > 1 && column > 0 && letter == wanted[column - 1] && letters[depth - 2] == other {
            distance = distance.min(table[here - 2 * width - 2] + 1);
        }
        table.push(distance);
    }
}
