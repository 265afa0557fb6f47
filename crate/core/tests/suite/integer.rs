//! The integer kernel's arithmetic over the whole field, and at its worst inputs. The other files
//! run every vector and property on it too.

use std::array::from_fn;

use zkdilithium::Backend;
use zkdilithium::internals::integer::{self, FOLDED, RADIX, REDUCED, REDUCIBLE, SUM_BOUND};
use zkdilithium_model::{self as model, Q};

/// These builds have the kernel: see `HAS_INTEGER_KERNEL`. So no test here passes by not running.
fn backend() -> Backend {
    Backend::with_each_kernel().expect("this build and processor have the integer kernel")[1]
}

/// Every reduced value, in runs of 1024. The last run ends with copies of the largest.
fn reduced_values() -> impl Iterator<Item = [i32; 1024]> {
    let starts = (-REDUCED..=REDUCED).step_by(1024);
    starts.map(|start| from_fn(|i| (start + i as i64).min(REDUCED) as i32))
}

fn assert_reduces(actual: i32, exact: i64) {
    assert!(i64::from(actual).abs() <= REDUCED, "{actual} is not reduced");
    assert_eq!((exact - i64::from(actual)) % Q, 0);
}

// Each part takes every value of its low 22 bits, near zero and at both ends of its range.
#[cfg_attr(not(target_arch = "wasm32"), test)]
#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
fn thorough_reduction_of_sums() {
    let (low_end, high_end) = (REDUCIBLE - FOLDED - REDUCED, i64::from(i32::MAX) - REDUCED);
    for (low_base, high_base) in [(0, 0), (low_end, -high_end), (-low_end, high_end)] {
        for run in reduced_values() {
            let low = run.map(|x| x + low_base as i32);
            let high = run.map(|x| high_base as i32 - x);
            for (i, actual) in integer::reduce(backend(), &low, &high).into_iter().enumerate() {
                assert_reduces(actual, 112 * (i64::from(low[i]) + RADIX * i64::from(high[i])));
            }
        }
    }
}

// The sum before reducing is linear in each limb of `b`, so it is extreme at the corners.
#[cfg_attr(not(target_arch = "wasm32"), test)]
#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
fn thorough_every_value_times_the_extremes() {
    for b in [-REDUCED, 255 - REDUCED, REDUCED - 1, REDUCED, 0] {
        for run in reduced_values() {
            let products = integer::multiply(backend(), &run, &[b as i32; 1024]);
            assert_eq!(products, integer::multiply(backend(), &[b as i32; 1024], &run));
            for (a, actual) in run.into_iter().zip(products) {
                assert_reduces(actual, 112 * 112 * i64::from(a) * b);
            }
        }
    }
}

// The limbs are largest where all inputs are extreme, with signs that add up at some point.
#[cfg_attr(not(target_arch = "wasm32"), test)]
#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
fn mds_at_its_worst_inputs() {
    // Both have a lower limb of 2047, and the largest upper limb of their sign.
    let (largest, smallest) = (REDUCED as i32 - 1, 2047 - REDUCED as i32);
    let entries: [i64; 71] = from_fn(|k| model::inverse(k as i64 + 1));
    for span in [4, 2, 1] {
        let check = |x: [i32; 36]| {
            let outputs = integer::mds(backend(), span, &[x; 4]);
            for (i, [low, high]) in
                outputs[4 / span - 1].map(|sum| sum.map(i64::from)).into_iter().enumerate()
            {
                assert!(low.abs().max(high.abs()) <= SUM_BOUND);
                let exact: i64 = (0..36).map(|j| i64::from(x[j]) * entries[i + j]).sum();
                assert_eq!((low + RADIX * high - 7 * exact) % Q, 0);
            }
            outputs[0]
        };
        for extremes in [[largest; 2], [smallest; 2], [largest, -REDUCED as i32]] {
            check(from_fn(|j| extremes[j / 12 % 2]));
        }
        // Unit vectors tell which sign of each upper limb pushes each part of each row outwards.
        let columns: [_; 36] = from_fn(|j| check(from_fn(|i| i32::from(i == j) << 11)));
        for (row, part) in (0..36).flat_map(|row| [(row, 0), (row, 1)]) {
            check(from_fn(|j| if columns[j][row][part] > 0 { largest } else { smallest }));
        }
    }
}

// The controls: the bounds really are asserted in debug builds.
#[cfg(all(debug_assertions, not(target_arch = "wasm32")))]
#[test]
#[should_panic = "breaks the bound"]
fn a_sum_past_its_bound_is_caught() {
    integer::reduce(backend(), &[(REDUCIBLE - FOLDED + 1) as i32; 1024], &[0; 1024]);
}

#[cfg(all(debug_assertions, not(target_arch = "wasm32")))]
#[test]
#[should_panic = "breaks the bound"]
fn an_mds_input_past_its_bound_is_caught() {
    integer::mds(backend(), 4, &[[REDUCED as i32 + 1; 36]; 4]);
}
