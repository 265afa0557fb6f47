//! What Plonky3 runs on, against plain arithmetic and Plonky3's own plain versions.

use std::sync::Mutex;

use p3_commit::UnivariateStarkPcs;
use p3_dft::{Radix2Dit, TwoAdicSubgroupDft};
use p3_field::coset::TwoAdicMultiplicativeCoset;
use p3_field::{
    Algebra, ExtensionField, Field, PackedField, PackedFieldExtension, PrimeCharacteristicRing,
    PrimeField32, TwoAdicField,
};
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_symmetric::{CryptographicHasher, PseudoCompressionFunction};
use proptest::collection::vec;
use proptest::prelude::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use zkdilithium_proof::binding::{avoid_avx2, backend};
use zkdilithium_proof::internals::air::poseidon;
use zkdilithium_proof::internals::field::simd::WIDTH;
use zkdilithium_proof::internals::field::{DEGREE, E, F, MAX_TERMS, Packed, Q};
use zkdilithium_proof::internals::stark::dft::Dft;
use zkdilithium_proof::internals::stark::hash::{LeafHash, NodeHash, TranscriptHash};
use zkdilithium_proof::internals::stark::pcs::Commitments;

use crate::support::{check, numbers};

type PackedE = <E as ExtensionField<F>>::ExtensionPacking;

/// The switch is for the whole process. Other tests get the same results either way.
static SWITCH: Mutex<()> = Mutex::new(());

pub fn without_avx2(test: impl FnOnce()) {
    let _held = SWITCH.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    avoid_avx2(true);
    assert_eq!(backend(), if cfg!(target_arch = "aarch64") { "neon" } else { "scalar" });
    test();
    avoid_avx2(false);
}

fn on_each_instruction_set(test: impl Fn()) {
    without_avx2(&test);
    let _held = SWITCH.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    test();
}

/// The element whose Montgomery form is `word`, since that is where the edges of the arithmetic are.
fn held_as(word: u32) -> F {
    F::new(word) / F::new(F::ONE.to_unique_u32())
}

fn element() -> impl Strategy<Value = F> {
    prop_oneof![0..Q, prop::sample::select(vec![0, 1, Q / 2, Q / 2 + 1, Q - 1])].prop_map(held_as)
}

fn packed() -> impl Strategy<Value = Packed> {
    prop::array::uniform::<_, WIDTH>(element()).prop_map(Packed)
}

fn extension() -> impl Strategy<Value = E> {
    prop::array::uniform::<_, DEGREE>(element()).prop_map(E::from)
}

#[test]
fn the_field_is_the_integers_modulo_q() {
    check(500, (element(), element(), any::<u32>()), |(a, b, word)| {
        let ([x, y], q) = ([a, b].map(|a| i64::from(a.value())), i64::from(Q));
        let expected = [x + y, x - y, x * y, -x, word.into()].map(|n| n.rem_euclid(q));
        assert_eq!(numbers(&[a + b, a - b, a * b, -a, F::new(word)]), expected);
        assert_eq!((a.halve().double(), a * a.inverse_or_zero() + a.one_if_zero()), (a, F::ONE));
        assert_eq!((a.exp_u64(0), a.exp_u64(u64::from(Q) * 3)), (F::ONE, a.cube()));
    });
    for bits in 1..=F::TWO_ADICITY {
        assert_eq!(F::two_adic_generator(bits).exp_power_of_2(bits - 1), F::NEG_ONE);
    }
    // q − 1 = 7·2²⁰, so this makes 3 a generator, and X⁷ − 3 irreducible.
    assert!([2, 7].iter().all(|prime| F::GENERATOR.power((Q - 1) / prime) != F::ONE));
}

#[test]
fn sampling_is_uniform() {
    let (mut rng, mut counts) = (StdRng::from_seed([0; 32]), [0; 7]);
    for _ in 0..70_000 {
        counts[(rng.random::<F>().to_unique_u32() >> 20).min(6) as usize] += 1;
    }
    assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
}

#[test]
fn the_extension_is_a_field() {
    check(200, (extension(), extension()), |(a, b)| {
        let mut product = [F::ZERO; DEGREE];
        for (i, j) in (0..DEGREE).flat_map(|i| (0..DEGREE).map(move |j| (i, j))) {
            product[(i + j) % DEGREE] +=
                a.0[i] * b.0[j] * F::new(if i + j < DEGREE { 1 } else { 3 });
        }
        assert_eq!((a * b).0, product);
        assert_eq!(a.try_inverse().map(|inverse| inverse * a), (a != E::ZERO).then_some(E::ONE));
    });
    assert_eq!((E::ZERO.try_inverse(), E::bits()), (None, 160));
}

#[test]
fn lanes_agree_with_single_elements() {
    on_each_instruction_set(|| {
        check(100, (packed(), packed(), vec(extension(), 2 * WIDTH)), |(a, b, elements)| {
            let (left, right) = elements.split_at(WIDTH);
            let (x, y) = (PackedE::from_ext_slice(left), PackedE::from_ext_slice(right));
            for i in 0..WIDTH {
                let lanes = [a + b, a - b, a * b].map(|result| result.0[i]);
                assert_eq!(lanes, [a.0[i] + b.0[i], a.0[i] - b.0[i], a.0[i] * b.0[i]]);
                assert_eq!(
                    [x * y, x * a].map(|product| E::from(product.0.map(|lanes| lanes.0[i]))),
                    [left[i] * right[i], left[i] * a.0[i]]
                );
            }
            let unpacked = || <PackedE as PackedFieldExtension<F, E>>::to_ext_iter([x, y]);
            assert!(unpacked().eq(elements.iter().copied()));
            let mut begun = unpacked();
            assert_eq!(begun.next().unwrap() + begun.sum::<E>(), elements.iter().copied().sum());
        });
    });
}

#[test]
fn the_longest_sums_of_the_largest_products_are_exact() {
    on_each_instruction_set(|| {
        let x = held_as(Q - 1);
        let sum = |len: usize| Packed::from(x * x * F::from_usize(len));
        for len in [0, MAX_TERMS, 2 * MAX_TERMS + 1] {
            assert_eq!(
                Packed::batched_linear_combination(&vec![x.into(); len], &vec![x; len]),
                sum(len)
            );
        }
        let coefficients = [Packed::from(x); DEGREE];
        let pairs = std::iter::repeat_n((&coefficients[..], Packed::from(x)), MAX_TERMS);
        assert_eq!(
            Packed::coeffwise_dot_product(DEGREE, pairs)[..DEGREE],
            [sum(MAX_TERMS); DEGREE]
        );
    });
}

#[test]
fn the_transform_agrees_with_plonky3s() {
    on_each_instruction_set(|| {
        let (mut rng, plain) = (StdRng::from_seed([1; 32]), Radix2Dit::default());
        for (height, width, added_bits) in
            [(4, 8, 0), (8, 113, 3), (512, 14, 5), (1024, 35, 4), (2048, 9, 1)]
        {
            let random = RowMajorMatrix::<F>::rand(&mut rng, height, width);
            let largest = RowMajorMatrix::new(vec![held_as(Q - 1); height * width], width);
            for matrix in [random, largest] {
                let (copy, shift) = (|| matrix.clone(), F::GENERATOR);
                let extended = Dft.coset_lde_batch(copy(), added_bits, shift).to_row_major_matrix();
                assert!(extended == plain.coset_lde_batch(copy(), added_bits, shift));
                assert!(
                    Dft.coset_idft_batch(copy(), shift) == plain.coset_idft_batch(copy(), shift)
                );
                let mut padded = copy();
                padded.values.resize((height * width) << added_bits, F::ZERO);
                assert!(
                    Dft.dft_batch(padded.clone()).to_row_major_matrix() == plain.dft_batch(padded)
                );
            }
        }
    });
}

#[test]
fn public_columns_are_extended_as_plonky3_extends_them() {
    let mut rng = StdRng::from_seed([2; 32]);
    let periods = [[8; 9], [512; 9]].concat();
    let columns: Vec<Vec<F>> =
        periods.iter().map(|&len| (0..len).map(|_| rng.random()).collect()).collect();
    let table = TwoAdicMultiplicativeCoset::new(F::ONE, 9).unwrap();
    let target = TwoAdicMultiplicativeCoset::new(F::GENERATOR, 12).unwrap();
    let ours = Commitments::new(&[0; 32]).build_periodic_lde_table(&columns, table, target);
    let theirs = p3_fri::TwoAdicPeriodicEvaluator::eval_on_lde_with_dft(
        &Radix2Dit::default(),
        &columns,
        &table,
        &target,
    );
    for row in 0..target.size() {
        assert!((0..columns.len()).all(|column| ours.get(row, column) == theirs.get(row, column)));
    }
}

#[test]
fn poseidon_agrees_with_the_model() {
    check(10, prop::array::uniform::<_, 35>(element()), |state| {
        let expected = zkdilithium_model::poseidon::permute(&numbers(&state));
        assert_eq!(numbers(&poseidon::permutation(&state)), expected);
        assert_eq!(poseidon::mix_elements(&poseidon::unmix(&state)), state);
    });
}

#[test]
fn a_leaf_hash_covers_every_bit_and_is_the_same_in_a_batch() {
    for len in [1, 4, 20, 41, 62, 120, 273] {
        let mut rows = vec![vec![F::ZERO; len]];
        for (at, bit) in (0..len).flat_map(|at| (0..23).map(move |bit| (at, bit))) {
            rows.push(vec![F::ZERO; len]);
            rows.last_mut().unwrap()[at] = held_as(1 << bit);
        }
        let mut digests = vec![[0; 32]; rows.len()];
        LeafHash.hash_many(&rows.concat(), &mut digests);
        assert!(
            rows.iter()
                .map(|row| LeafHash.hash_iter(row.iter().copied()))
                .eq(digests.iter().copied())
        );
        digests.sort();
        digests.dedup();
        assert_eq!(digests.len(), rows.len());
    }
}

#[test]
fn transcripts_and_nodes_are_plain_blake3() {
    for len in [0, 36, 63, 64, 2000] {
        let message: Vec<u8> = (0..len).map(|i| i as u8).collect();
        let mut padded = [&message[..], &[0x80]].concat();
        padded.resize(padded.len().next_multiple_of(64), 0);
        let mut digests = [[0; 32]; 5];
        TranscriptHash.hash_many(&message.repeat(5), &mut digests);
        assert_eq!(digests, [*blake3::hash(&padded).as_bytes(); 5]);
        assert_eq!(TranscriptHash.hash_iter(message), digests[0]);
    }
    let (children, mut parents) = ([[1; 32], [2; 32]], [[0; 32]; 5]);
    NodeHash.compress_many(&[children; 5], &mut parents);
    assert_eq!(parents, [NodeHash.compress(children); 5]);
}
