//! The field, the transform and the hashes, against plain versions.

use std::array::from_fn;

use zkdilithium_model::{self as model, Q};
use zkdilithium_proof::internals::argument::commitment::Polynomials;
use zkdilithium_proof::internals::argument::hashing::{BATCH, Digest, hash_each};
use zkdilithium_proof::internals::argument::transcript::{Stream, Transcript};
use zkdilithium_proof::internals::argument::tree::climb;
use zkdilithium_proof::internals::argument::{LANES, Rejection};
use zkdilithium_proof::internals::field::simd::Baseline;
use zkdilithium_proof::internals::field::{Cell, E, Ext, F, Sum, combine, correlate, invert_all};
use zkdilithium_proof::internals::statement::poseidon;

use crate::checker::{Gadgets, HONEST};
use crate::support::*;
use crate::world::World;

/// The element of the largest magnitude. It is even, and the next is odd.
const HALF: i32 = (Q / 2) as i32;

fn list_elements() -> Vec<F> {
    let mut random = random("elements");
    let edges = [0, 1, -1, 2, HALF, -HALF, HALF - 1, 1 - HALF].map(F::signed);
    edges.into_iter().chain((0..56).map(|_| random.draw())).collect()
}

fn list_extension_elements() -> Vec<E> {
    let mut random = random("extension");
    let edges = [HALF, -HALF, HALF - 1].map(|x| Ext([F::signed(x); 7]));
    [E::ONE].into_iter().chain(edges).chain((0..8).map(|_| random.draw_extension())).collect()
}

fn multiply(a: &E, b: &E) -> E {
    let (a, b, mut product) = (numbers(&a.0), numbers(&b.0), [0; 7]);
    for (i, j) in (0..49).map(|n| (n / 7, n % 7)) {
        product[(i + j) % 7] += a[i] * b[j] * if i + j < 7 { 1 } else { 3 };
    }
    Ext(product.map(|x| F::new((x % Q) as u32)))
}

#[test]
fn the_field_is_the_integers_modulo_q() {
    let elements = list_elements();
    let inverses = invert_all::<64>(elements.first_chunk().unwrap());
    for ((&a, x), inverse) in elements.iter().zip(numbers(&elements)).zip(inverses) {
        assert_eq!(numbers(&[a.inverse(), inverse]), [model::inverse(x); 2]);
        for (&b, y) in elements.iter().zip(numbers(&elements)) {
            let expected = [x + y, x - y, x * y, -x].map(|z| z.rem_euclid(Q));
            assert_eq!(numbers(&[a + b, a - b, a * b, -a]), expected);
            assert_eq!(a.equals(b), u32::from(x == y));
        }
    }
    assert!((0..Q as u32).all(|x| F::new(x).value() == x));
    let extremes = numbers(&[F::new(u32::MAX), F::signed(i32::MIN)]);
    assert_eq!(extremes, [i64::from(u32::MAX) % Q, i64::from(i32::MIN).rem_euclid(Q)]);
}

#[test]
fn the_extension_is_a_field() {
    // Since 7 is prime, X⁷ − 3 is irreducible exactly when 3 is not a seventh power.
    assert_ne!(model::pow(3, (Q - 1) / 7), 1);
    let (elements, x) = (list_extension_elements(), Ext(from_fn(|i| F::new((i == 1).into()))));
    for a in &elements {
        assert_eq!((multiply(a, &a.inverse()), a.times_x()), (E::ONE, multiply(a, &x)));
        for b in &elements {
            assert_eq!(a.times(b), multiply(a, b));
            assert_eq!(a.times_plus(b.0[0]), multiply(a, &a.plus(b.0[0])));
            assert_eq!(Cell::fold(a, &-*a, b), *a - multiply(&(*a + *a), b));
        }
    }
}

/// Odd products, so that a sum past 2⁵³ would lose its last bit.
#[test]
fn the_longest_sums_of_the_largest_products_are_exact() {
    for (x, y) in [(HALF - 1, HALF - 1), (HALF - 1, 1 - HALF), (HALF, HALF - 1)] {
        let (a, b) = (F::signed(x), F::signed(y));
        let (wide_a, wide_b) = (Ext([a; 7]), Ext([b; 7]));
        let both = multiply(&wide_b, &(E::embed(a) + E::embed(a).times_x()));
        let wide_both = multiply(&multiply(&wide_a, &wide_b), &(wide_a + wide_a.times_x()));
        assert_eq!(correlate(&[a; 641], &[b; 640]), [a * b * F::new(640); 2]);

        let mut sums = [Sum::zero(); 4];
        for count in 1..=3000 {
            a.add_to(&mut sums[0], &wide_b);
            wide_a.add_to(&mut sums[1], &wide_b);
            F::ONE.add_both_to(a, a, &mut sums[2], &wide_b);
            wide_a.add_both_to(wide_a, wide_a, &mut sums[3], &wide_b);
            let each = [wide_b * a, multiply(&wide_a, &wide_b), both, wide_both];
            assert_eq!(sums.map(|sum| sum.total()), each.map(|term| term * F::new(count)));
        }
        for count in [0, 639, 640, 641, 1281, 100_001] {
            let sum = combine(std::iter::repeat_n((&[a; 5], b), count));
            assert_eq!(sum, [a * b * F::new(count as u32); 5]);
        }
    }
}

/// At −2 and at 3, the line through the two extremes is five times as large as either.
#[test]
fn operands_that_are_not_reduced_give_exact_results() {
    let [low, weight] = [HALF - 1, 1 - HALF].map(|x| Ext([F::signed(x); 7]));
    for (at, shift) in (-2..=3).flat_map(|at| [(at, HALF - 1), (at, 1 - HALF)]) {
        let (at, shift) = (F::small(at), F::signed(shift));
        let (loose, exact) = (E::extrapolate(&low, &-low, at), low - (low + low) * at);
        assert_eq!(E::between(&low, &-low, at), exact);
        assert_eq!(loose * loose, multiply(&exact, &exact));
        assert_eq!(loose.times_plus(shift), multiply(&exact, &exact.plus(shift)));
        let (x, y) = (loose.0[0], exact.0[0]);
        assert_eq!(x.times_plus(shift), y * (y + shift));

        let mut sums = [Sum::zero(); 4];
        for _ in 0..999 {
            x.add_to(&mut sums[0], &weight);
            loose.add_to(&mut sums[1], &weight);
            x.add_both_to(x, x, &mut sums[2], &weight);
            loose.add_both_to(loose, loose, &mut sums[3], &weight);
        }
        let both = |x: E| multiply(&x, &(x + x.times_x()));
        let each = [E::embed(y), exact, both(E::embed(y)), both(exact)];
        let expected = each.map(|term| multiply(&term, &weight) * F::new(999));
        assert_eq!(sums.map(|sum| sum.total()), expected);
    }
}

/// The vectors' arithmetic cannot be reached but through a proof, which any inexact sum would change.
#[test]
fn every_instruction_set_gives_the_same_proof_of_a_table_of_extremes() {
    let world = World::new();
    let gadgets = Gadgets(&|circuit| world.build(circuit));
    for signs in [0, 0x6996_9669_9669_6996u64] {
        let row =
            from_fn(|lane| F::signed((HALF - 1) * if signs >> lane & 1 == 1 { -1 } else { 1 }));
        let [best, baseline] = with_and_without_avx2(|| {
            let mut table = gadgets.fill(HONEST).table;
            table.fill(row);
            gadgets.prove(table)
        });
        assert!(best == baseline);
        assert_eq!(gadgets.verify(&best), Err(Rejection::Sumcheck));
    }
}

/// The leaf at a position, by Horner's rule and the layout of `docs/proof.md`.
fn evaluate_leaf(polynomials: &Polynomials, position: usize) -> Vec<u8> {
    let point =
        model::pow(model::pow(3, (Q - 1) >> 15), ((position as u16).reverse_bits() >> 1).into());
    let evaluate = |coefficient: &dyn Fn(usize) -> F| {
        let highest_first = (0..polynomials.rows.len()).rev();
        highest_first.fold(0, |sum, i| (sum * point + i64::from(coefficient(i).value())) % Q) as u32
    };
    let mut words: [_; LANES] =
        from_fn(|lane| evaluate(&|i| polynomials.rows[i][lane]).to_le_bytes());
    for coordinate in 0..7 {
        let value = evaluate(&|i| polynomials.blind[i].0[coordinate]).to_le_bytes();
        (0..3).for_each(|byte| words[8 * byte + coordinate][3] = value[byte]);
    }
    words.concat()
}

#[test]
fn the_commitment_is_a_tree_over_plain_evaluations() {
    let random = Polynomials::randomize(&[[F::ONE; LANES]; 1200], &mut random("commitment"));
    // The transform first divides by 112, so these become its largest words.
    let largest = F::signed(-112);
    let extreme = Polynomials {
        rows: (0..2048).map(|_| [largest; LANES]).collect(),
        blind: (0..2048).map(|_| Ext([largest; 7])).collect(),
    };
    for polynomials in [random, extreme] {
        let tree = polynomials.commit::<Baseline>();
        let positions = [0, 1, 63, 64, 1023, 1024, 21_845, 32_767];
        for (position, opened) in
            positions.into_iter().zip(&*polynomials.open::<Baseline>(&positions))
        {
            let leaf = evaluate_leaf(&polynomials, position);
            let opened = opened.map(|x| x.value().to_le_bytes());
            assert!(opened.iter().zip(leaf.chunks(4)).all(|(a, b)| a[..3] == b[..3]));

            let hash: Digest =
                blake3::keyed_hash(b"zkdilithium presentation 2: leaf", &leaf).into();
            let siblings = tree.collect_siblings(&[position]);
            let root = siblings.iter().enumerate().fold(hash, |node, (level, &sibling)| {
                let pair =
                    if position >> level & 1 == 0 { [node, sibling] } else { [sibling, node] };
                blake3::keyed_hash(b"zkdilithium presentation 2: node", pair.as_flattened()).into()
            });
            assert_eq!(
                (root, climb(&[position], vec![hash], &siblings)),
                (tree.root(), Some(root))
            );
        }
    }
}

#[test]
fn hashing_several_messages_is_keyed_blake3() {
    fn compare<const LEN: usize>() {
        let mut random = random("messages");
        for count in 0..=2 * BATCH + 1 {
            let key = from_fn(|_| random.draw().value() as u8);
            let messages: Vec<[u8; LEN]> =
                (0..count).map(|_| from_fn(|_| random.draw().value() as u8)).collect();
            let mut digests = vec![Digest::default(); count];
            hash_each(&key, &messages, &mut digests);
            for (message, digest) in messages.iter().zip(digests) {
                assert_eq!(blake3::keyed_hash(&key, message), digest);
            }
        }
    }
    compare::<64>();
    compare::<256>();
}

#[test]
fn the_transcript_is_a_chain_of_keyed_hashes() {
    let mut transcript = Transcript::new(&[5; 32]);
    transcript.absorb(b"message");
    let nonce = transcript.work(9);
    let absorbed = blake3::keyed_hash(&[5; 32], b"\0message");
    let block = [&[1, 0, 0, 0][..], &nonce, &[0; 56]].concat();
    let state: Digest = blake3::keyed_hash(absorbed.as_bytes(), &block).into();
    assert_eq!((state[0], state[1] & 1), (0, 0));

    // Dropping each candidate that is not below q is what makes the rest uniform.
    let mut output = [0; 3000];
    blake3::Hasher::new_keyed(&state).update(&[2]).finalize_xof().fill(&mut output);
    let candidates = model::encode::unpack(&output, 24);
    let mut stream: Stream = transcript.challenges();
    for expected in candidates.iter().map(|x| x % (1 << 23)).filter(|&x| x < Q) {
        assert_eq!(i64::from(stream.draw().value()), expected);
    }

    // So many positions have repeats among them.
    let mut distinct = std::collections::BTreeSet::new();
    distinct.extend(candidates.iter().map(|&x| x as usize % (1 << 15)));
    assert!(distinct.len() < candidates.len());
    assert!(transcript.challenges().draw_positions(distinct.len()).into_iter().eq(distinct));
}

#[test]
fn poseidon_agrees_with_the_model() {
    let zero_inputs = poseidon::POSEIDON.constants[0].map(|x| -x);
    for state in [[F::ZERO; 35], zero_inputs, *list_elements().first_chunk().unwrap()] {
        assert_eq!(numbers(&poseidon::permute(&state)), model::poseidon::permute(&numbers(&state)));
    }
}
