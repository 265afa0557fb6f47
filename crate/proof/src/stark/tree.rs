//! Plonky3's hiding Merkle trees, with the salt counted for a leaf and not for each matrix in it.
//!
//! Plonky3 salts every matrix's row. The quotient's leaves have eight rows, so one element for
//! each is more than enough, where six would make a proof 5 KB longer. The matrices of one tree
//! all have the same height here, so their rows, and their salts, are always hashed together.

use p3_commit::{BatchOpening, BatchOpeningRef, Mmcs};
use p3_matrix::{Dimensions, Matrix};
use p3_merkle_tree::MerkleTreeHidingMmcs;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::hash::{LeafHash, NodeHash};
use super::parameters::SALT;
use crate::field::F;

type Salted<const ELEMENTS: usize> =
    MerkleTreeHidingMmcs<F, u8, LeafHash, NodeHash, StdRng, 2, 32, ELEMENTS>;

/// The salt of each row, in a tree of so many matrices.
pub const fn salt_len(matrices: usize) -> usize {
    if matrices >= SALT { 1 } else { SALT }
}

/// A clone draws its salts from a stream of its own.
#[derive(Clone)]
pub struct Trees {
    few: Salted<SALT>,
    many: Salted<1>,
}

impl Trees {
    /// Trees with one root, and salts that are seeded from `rng`.
    pub fn new(rng: &mut StdRng) -> Self {
        Self {
            few: Salted::new(LeafHash, NodeHash, 0, StdRng::from_rng(rng)),
            many: Salted::new(LeafHash, NodeHash, 0, StdRng::from_rng(rng)),
        }
    }
}

/// Evaluates `$call` with `$tree` bound to the kind of tree for `$matrices` matrices.
macro_rules! choose {
    ($trees:ident, $matrices:expr, $tree:ident => $call:expr) => {
        if salt_len($matrices) == SALT {
            let $tree = &$trees.few;
            $call
        } else {
            let $tree = &$trees.many;
            $call
        }
    };
}

impl Mmcs<F> for Trees {
    type ProverData<M> = <Salted<SALT> as Mmcs<F>>::ProverData<M>;
    type Commitment = <Salted<SALT> as Mmcs<F>>::Commitment;
    type Proof = <Salted<SALT> as Mmcs<F>>::Proof;
    type MultiProof = <Salted<SALT> as Mmcs<F>>::MultiProof;
    type Error = <Salted<SALT> as Mmcs<F>>::Error;

    fn commit<M: Matrix<F>>(&self, matrices: Vec<M>) -> (Self::Commitment, Self::ProverData<M>) {
        assert!(matrices.iter().all(|matrix| matrix.height() == matrices[0].height()));
        choose!(self, matrices.len(), tree => tree.commit(matrices))
    }

    fn get_matrices<'a, M: Matrix<F>>(&self, data: &'a Self::ProverData<M>) -> Vec<&'a M> {
        self.few.get_matrices(data)
    }

    fn open_batch<M: Matrix<F>>(
        &self,
        index: usize,
        data: &Self::ProverData<M>,
    ) -> BatchOpening<F, Self> {
        let matrices = self.get_matrices(data).len();
        let (rows, proof) = choose!(self, matrices, tree => tree.open_batch(index, data).unpack());
        BatchOpening::new(rows, proof)
    }

    fn verify_batch(
        &self,
        root: &Self::Commitment,
        shapes: &[Dimensions],
        index: usize,
        opening: BatchOpeningRef<'_, F, Self>,
    ) -> Result<(), Self::Error> {
        let (rows, proof) = opening.unpack();
        choose!(self, shapes.len(), tree => {
            tree.verify_batch(root, shapes, index, BatchOpeningRef::new(rows, proof))
        })
    }

    fn open_multi_batch<M: Matrix<F>>(
        &self,
        indices: &[usize],
        data: &Self::ProverData<M>,
    ) -> (Vec<Vec<Vec<F>>>, Self::MultiProof) {
        choose!(self, self.get_matrices(data).len(), tree => tree.open_multi_batch(indices, data))
    }

    fn verify_multi_batch<R: AsRef<[F]> + PartialEq>(
        &self,
        root: &Self::Commitment,
        shapes: &[Dimensions],
        indices: &[usize],
        rows: &[Vec<R>],
        proof: &Self::MultiProof,
    ) -> Result<(), Self::Error> {
        choose!(self, shapes.len(), tree => {
            tree.verify_multi_batch(root, shapes, indices, rows, proof)
        })
    }
}
