//! Poseidon's round constants, drawn from the Grain register at compile time.

use crate::field::const_for;
use crate::field::table::centered;
use crate::params::{Q, RATE, ROUNDS, SLOTS, WIDTH};

/// The 80-bit register. Bits above the 80th are never read.
struct Grain(u128);

impl Grain {
    const fn new() -> Self {
        let shape = (ROUNDS as u128) << 40 | (WIDTH as u128) << 50 | (RATE as u128) << 62;
        let mut grain = Self(((1 << 30) - 1) | shape | 2 << 74 | 1 << 78);
        const_for!(_step in 0, 160, {
            grain.step();
        });
        grain
    }

    const fn step(&mut self) -> i64 {
        let s = self.0;
        let bit = (s >> 17 ^ s >> 28 ^ s >> 41 ^ s >> 56 ^ s >> 66 ^ s >> 79) & 1;
        self.0 = s << 1 | bit;
        bit as i64
    }

    const fn element(&mut self) -> i64 {
        loop {
            let (mut value, mut bits) = (0, 0);
            while bits < 23 {
                let (keep, bit) = (self.step(), self.step());
                if keep == 1 {
                    (value, bits) = (2 * value + bit, bits + 1);
                }
            }
            if value < Q as i64 {
                return value;
            }
        }
    }
}

/// One round's constants. Each is multiplied by the denominator before it is added to a numerator.
/// The spare slot holds 0 at that point, so its constant of 1 copies the denominator into it.
pub type Constants = [f64; SLOTS];

/// Each round's constants, centred.
pub static ROUND_CONSTANTS: [Constants; ROUNDS] = {
    let (mut grain, mut constants) = (Grain::new(), [[1.0; _]; ROUNDS]);
    const_for!(round in 0, ROUNDS, {
        const_for!(i in 0, WIDTH, {
            let constant = grain.element();
            assert!(constant != 0, "the S-box relies on non-zero constants to rule out −0");
            constants[round][i] = centered(constant) as f64;
        });
    });
    constants
};
