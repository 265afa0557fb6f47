//! The Merkle tree. Node 1 is the root, node `i` has the children `2i` and `2i + 1`, and the leaf at
//! position `p` is node `DOMAIN + p`.

use super::hashing::{Digest, hash_each};
use super::parameters::{DOMAIN, DOMAIN_BITS};

const NODE_KEY: &Digest = b"zkdilithium presentation 2: node";

/// Every node. None is a secret: a leaf that is not opened cannot be guessed.
pub struct Tree(Vec<Digest>);

impl Tree {
    /// The tree over the leaves' hashes that `write_leaves` gives.
    pub fn build(write_leaves: impl FnOnce(&mut [Digest])) -> Self {
        let mut nodes = vec![Digest::default(); 2 * DOMAIN];
        write_leaves(&mut nodes[DOMAIN..]);
        for width in (0..DOMAIN_BITS).rev().map(|level| 1 << level) {
            let (above, children) = nodes.split_at_mut(2 * width);
            hash_pairs(&children[..2 * width], &mut above[width..]);
        }
        Self(nodes)
    }

    /// The root.
    pub fn root(&self) -> Digest {
        self.0[1]
    }

    /// The nodes that [`climb`] needs beside the leaves at some ascending positions.
    pub fn collect_siblings(&self, positions: &[usize]) -> Vec<Digest> {
        let mut known: Vec<usize> = positions.iter().map(|position| DOMAIN + position).collect();
        let mut siblings = Vec::new();
        for _ in 0..DOMAIN_BITS {
            for family in known.chunk_by(are_siblings) {
                if let [only] = family {
                    siblings.push(self.0[only ^ 1]);
                }
            }
            step_up(&mut known);
        }
        siblings
    }
}

/// The root above some leaves, at ascending positions. The siblings come level by level from the
/// leaves up, and from left to right. It gives nothing if they are too few or too many.
pub fn climb(positions: &[usize], mut digests: Vec<Digest>, siblings: &[Digest]) -> Option<Digest> {
    let (mut known, mut siblings) = (positions.to_vec(), siblings.iter().copied());
    let mut children = Vec::with_capacity(2 * positions.len());
    for _ in 0..DOMAIN_BITS {
        let mut own = digests.iter().copied();
        for family in known.chunk_by(are_siblings) {
            for side in 0..2 {
                let is_known = family.iter().any(|node| node % 2 == side);
                children.push(if is_known { own.next()? } else { siblings.next()? });
            }
        }
        step_up(&mut known);
        digests.truncate(known.len());
        hash_pairs(&children, &mut digests);
        children.clear();
    }
    digests.pop().filter(|_| siblings.next().is_none())
}

fn are_siblings(left: &usize, right: &usize) -> bool {
    left / 2 == right / 2
}

/// Replaces ascending nodes by their parents.
fn step_up(nodes: &mut Vec<usize>) {
    nodes.iter_mut().for_each(|node| *node /= 2);
    nodes.dedup();
}

fn hash_pairs(children: &[Digest], parents: &mut [Digest]) {
    hash_each::<64>(NODE_KEY, children.as_flattened().as_chunks().0, parents);
}
