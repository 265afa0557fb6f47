//! A prover that departs from the protocol in one way at a time, against the real verifier.
//!
//! The control is that the same prover is accepted when it does not cheat.

use zkdilithium_proof::internals::argument::batch::Batch;
use zkdilithium_proof::internals::argument::commitment::{Polynomials, Shares, rebuild_leaves};
use zkdilithium_proof::internals::argument::mask::Mask;
use zkdilithium_proof::internals::argument::parameters::{Lengths, QUERY_WORK, ROUND_WORK, ROUNDS};
use zkdilithium_proof::internals::argument::transcript::Transcript;
use zkdilithium_proof::internals::argument::{LANES, Rejection, codec, sumcheck};
use zkdilithium_proof::internals::field::simd::Baseline;
use zkdilithium_proof::internals::field::{E, F};

use crate::checker::{DIGEST, Gadgets, HONEST};
use crate::support::random;
use crate::world::World;

#[derive(Clone, Copy, PartialEq)]
enum Cheat {
    None,
    WrongTotal,
    /// Changes the cell of `u` that is the mask's constant, so that a false table meets the last claim.
    FittedFold,
    /// Changes a cell of `u` that the summand does not read.
    ChangedPadding,
    /// Commits to a lane of too high a degree, and folds its low part.
    FarLane,
    FarBlind,
    /// Does one bit of work too few, in a round or, after the last, for the queries.
    Lazy(usize),
}

struct Cheater {
    cheat: Cheat,
    transcript: Transcript,
    proof: Vec<u8>,
}

impl Cheater {
    fn send(&mut self, bytes: &[u8], elements: &[E]) {
        let mut message = bytes.to_vec();
        codec::pack(elements.iter().flat_map(|element| element.0), &mut message);
        self.transcript.absorb(&message);
        self.proof.extend(message);
    }

    fn work(&mut self, stage: usize, bits: u32) {
        if self.cheat != Cheat::Lazy(stage) {
            return self.proof.extend(self.transcript.work(bits));
        }
        let does = |nonce, bits| self.transcript.clone().check_work(nonce, bits);
        let mut nonces = (0..u32::MAX).map(u32::to_le_bytes);
        let nonce = nonces.find(|&nonce| does(nonce, bits - 1) && !does(nonce, bits)).unwrap();
        self.transcript.check_work(nonce, 0);
        self.proof.extend(nonce);
    }
}

/// The verdict on a cheat's proof of a statement that is true, or has a wrong tag.
fn judge(cheat: Cheat, is_true: bool) -> Result<(), Rejection> {
    let mut world = World::new();
    world.settle(HONEST);
    world.tag[0] = world.tag[0] + F::new((!is_true).into());
    let gadgets = Gadgets(&|circuit| world.build(circuit));
    let (table, mut random) = (gadgets.fill(HONEST).table, random("masks"));
    let Lengths { cells, queries, coefficients } = Lengths::new(table.len());
    let mut polynomials = Polynomials::randomize(&table, &mut random);
    // These are zero unless the cheat needs them. Then no codeword agrees in 2,048 of 32,768 places.
    for _ in coefficients..2048 {
        let mut row = [F::ZERO; LANES];
        row[5] = if cheat == Cheat::FarLane { random.draw() } else { F::ZERO };
        polynomials.rows.push(row);
        let is_far = cheat == Cheat::FarBlind;
        polynomials.blind.push(if is_far { random.draw_extension() } else { E::ZERO });
    }

    let mut cheater = Cheater { cheat, transcript: Transcript::new(&DIGEST), proof: Vec::new() };
    let (tree, mask) = (polynomials.commit::<Baseline>(), Mask::new(&polynomials, cells));
    let total = mask.total() + if cheat == Cheat::WrongTotal { E::ONE } else { E::ZERO };
    cheater.send(&tree.root(), &[total]);

    let batch = Batch::new(&gadgets, cheater.transcript.challenges());
    let mut claim = total - batch.equations.constant;
    let point = sumcheck::prove::<Baseline>(&batch, &polynomials, mask, |round, message| {
        cheater.send(&[], message);
        cheater.work(round, ROUND_WORK[round]);
        let r = cheater.transcript.challenges().draw_extension();
        claim = sumcheck::reduce_claim(claim, message, &r);
        r
    });

    let mut folded = polynomials.fold(&Shares::new(&point))[..coefficients].to_vec();
    if cheat == Cheat::FittedFold {
        folded[cells] =
            folded[cells] + claim - sumcheck::evaluate_summand::<Baseline>(&batch, &folded, &point);
    } else if cheat == Cheat::ChangedPadding {
        folded[coefficients - 1] = folded[coefficients - 1] + E::ONE;
    }
    cheater.send(&[], &folded);
    cheater.work(ROUNDS, QUERY_WORK);

    let positions = cheater.transcript.challenges().draw_positions(queries);
    let opened = polynomials.open::<Baseline>(&positions).concat().into_iter();
    codec::pack(opened, &mut cheater.proof);
    cheater.proof.extend(tree.collect_siblings(&positions).as_flattened());
    gadgets.verify(&cheater.proof)
}

#[test]
fn with_no_cheat_it_proves_what_is_true() {
    assert_eq!(judge(Cheat::None, true), Ok(()));
    assert_eq!(judge(Cheat::None, false), Err(Rejection::Sumcheck));
}

#[test]
fn a_wrong_total_of_the_mask() {
    assert_eq!(judge(Cheat::WrongTotal, true), Err(Rejection::Sumcheck));
}

#[test]
fn a_changed_fold_that_meets_the_last_claim() {
    assert_eq!(judge(Cheat::FittedFold, false), Err(Rejection::Opening));
    assert_eq!(judge(Cheat::ChangedPadding, true), Err(Rejection::Opening));
}

#[test]
fn a_lane_or_a_blind_that_is_far_from_the_code() {
    assert_eq!(judge(Cheat::FarLane, true), Err(Rejection::Opening));
    assert_eq!(judge(Cheat::FarBlind, true), Err(Rejection::Opening));
}

#[test]
fn too_little_work_at_any_stage() {
    for stage in 0..=ROUNDS {
        assert_eq!(judge(Cheat::Lazy(stage), true), Err(Rejection::Work), "stage {stage}");
    }
}

/// No prover can steer the last challenge to zero, so this asks the verifier's own step.
#[test]
fn no_leaf_agrees_when_the_blind_has_no_share() {
    let rebuild = |last: E| {
        let point = [&[E::ONE + E::ONE; ROUNDS - 1][..], &[last]].concat();
        rebuild_leaves::<Baseline>(&[E::ZERO; 9], &Shares::new(&point), &[3], &[[F::ZERO; LANES]])
    };
    assert!(rebuild(E::ONE).is_some() && rebuild(E::ZERO).is_none());
}
