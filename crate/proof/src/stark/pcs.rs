//! Plonky3's hiding FRI commitment, with one change that no proof shows: the prover extends its
//! public columns together, where Plonky3 would take them one at a time, each at the full length.

use p3_commit::{
    CommitmentOpening, ExtensionMmcs, OpenedValues, OpeningRequest, Pcs, PeriodicLdeTable,
    UnivariateStarkPcs,
};
use p3_dft::TwoAdicSubgroupDft;
use p3_field::PrimeCharacteristicRing;
use p3_field::coset::TwoAdicMultiplicativeCoset;
use p3_fri::HidingFriPcs;
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::Challenger;
use super::dft::Dft;
use super::parameters::{RANDOM_CODEWORDS, fri};
use super::tree::Trees;
use crate::field::{E, F};

type Inner = HidingFriPcs<F, Dft, Trees, ExtensionMmcs<F, E, Trees>, StdRng>;
type Domain = TwoAdicMultiplicativeCoset<F>;
type Commitment = <Inner as Pcs<E, Challenger>>::Commitment;
type ProverData = <Inner as Pcs<E, Challenger>>::ProverData;
type Proof = <Inner as Pcs<E, Challenger>>::Proof;
type Verdict = Result<(), <Inner as Pcs<E, Challenger>>::Error>;
type Proved<T> = Result<T, <Inner as Pcs<E, Challenger>>::ProverError>;

/// The polynomial commitment.
#[derive(Clone)]
pub struct Commitments(Inner);

impl Commitments {
    /// Every mask and salt comes from `seed`, through ChaCha12.
    pub fn new(seed: &[u8; 32]) -> Self {
        let mut rng = StdRng::from_seed(*seed);
        let folding = fri(ExtensionMmcs::new(Trees::new(&mut rng)));
        Self(Inner::new(Dft, Trees::new(&mut rng), folding, RANDOM_CODEWORDS, rng))
    }
}

/// Methods that are Plonky3's.
macro_rules! forward {
    ($trait:ident: $(fn $name:ident$(<$life:lifetime>)?($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name$(<$life>)?(&self, $($argument: $type),*) -> $result {
            $trait::<E, Challenger>::$name(&self.0, $($argument),*)
        }
    )*};
}

impl Pcs<E, Challenger> for Commitments {
    type Domain = Domain;
    type Commitment = Commitment;
    type ProverData = ProverData;
    type Proof = Proof;
    type Error = <Inner as Pcs<E, Challenger>>::Error;
    type ProverError = <Inner as Pcs<E, Challenger>>::ProverError;

    forward! { Pcs:
        fn natural_domain_for_degree(degree: usize) -> Domain;
        fn commit(matrices: impl IntoIterator<Item = (Domain, RowMajorMatrix<F>)>)
            -> Proved<(Commitment, ProverData)>;
        fn open(requests: Vec<OpeningRequest<'_, ProverData, E>>, challenger: &mut Challenger)
            -> Proved<(OpenedValues<E>, Proof)>;
        fn verify(
            claims: Vec<CommitmentOpening<E, Commitment, Domain>>,
            proof: &Proof,
            challenger: &mut Challenger
        ) -> Verdict;
    }
}

impl UnivariateStarkPcs<E, Challenger> for Commitments {
    type EvaluationsOnDomain<'a> =
        <Inner as UnivariateStarkPcs<E, Challenger>>::EvaluationsOnDomain<'a>;
    const ZK: bool = <Inner as UnivariateStarkPcs<E, Challenger>>::ZK;

    forward! { UnivariateStarkPcs:
        fn log_max_trace_height() -> usize;
        fn log_min_trace_height() -> usize;
        fn commit_preprocessing(matrices: impl IntoIterator<Item = (Domain, RowMajorMatrix<F>)>)
            -> Proved<(Commitment, ProverData)>;
        fn get_quotient_ldes(
            chunks: impl IntoIterator<Item = (Domain, RowMajorMatrix<F>)>,
            count: usize
        ) -> Proved<Vec<RowMajorMatrix<F>>>;
        fn commit_ldes(codewords: Vec<RowMajorMatrix<F>>) -> Proved<(Commitment, ProverData)>;
        fn get_evaluations_on_domain<'a>(data: &'a ProverData, index: usize, domain: Domain)
            -> Self::EvaluationsOnDomain<'a>;
        fn get_evaluations_on_domain_no_random<'a>(data: &'a ProverData, index: usize, domain: Domain)
            -> Self::EvaluationsOnDomain<'a>;
        fn open_with_preprocessing(
            requests: Vec<OpeningRequest<'_, ProverData, E>>,
            challenger: &mut Challenger,
            preprocessed: Option<usize>
        ) -> Proved<(OpenedValues<E>, Proof)>;
        fn verify_with_preprocessing(
            claims: Vec<CommitmentOpening<E, Commitment, Domain>>,
            proof: &Proof,
            challenger: &mut Challenger,
            preprocessed: Option<usize>
        ) -> Verdict;
        fn get_opt_randomization_poly_commitment(domains: impl IntoIterator<Item = Domain>)
            -> Proved<Option<(Commitment, ProverData)>>;
    }

    /// A column of period `p` in `n` rows is a polynomial in `X^(n/p)`, so its extension repeats too.
    fn build_periodic_lde_table(
        &self,
        columns: &[Vec<F>],
        table: Domain,
        target: Domain,
    ) -> PeriodicLdeTable<F> {
        let extend = |columns: &[Vec<F>]| {
            let period = columns[0].len();
            let values = (0..period).flat_map(|row| columns.iter().map(move |column| column[row]));
            let shift = target.shift().exp_u64((table.size() / period) as u64);
            let added_bits = target.log_size() - table.log_size();
            Dft.coset_lde_batch(
                RowMajorMatrix::new(values.collect(), columns.len()),
                added_bits,
                shift,
            )
        };
        let groups: Vec<_> = columns.chunk_by(|a, b| a.len() == b.len()).map(extend).collect();
        let mut values = Vec::with_capacity(target.size() * columns.len());
        for row in 0..target.size() {
            for group in &groups {
                values.extend_from_slice(&group.row_slice(row % group.height()).unwrap());
            }
        }
        PeriodicLdeTable::new(RowMajorMatrix::new(values, columns.len()))
    }
}
