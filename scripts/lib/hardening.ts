/** LLVM's speculative load hardening, which defends the addon against Spectre v1. */

/** The compiler flag. It is LLVM's own, so it works on stable Rust, but only for x86-64. */
export const HARDENING_FLAG = '-Cllvm-args=-x86-speculative-load-hardening';

/**
 * Hardened code keeps a mask that is all ones on a mispredicted path, and hands it from function to
 * function in the top bits of the stack pointer. So before each call and return it runs
 * `shl $47, %reg` and `or %reg, %rsp`, which ordinary code has no reason to do.
 */
const HANDOVER = /[\x48\x49]\xc1[\xe0-\xe7]\x2f[\x48\x4c]\t[\xc4\xcc\xd4\xdc\xec\xf4\xfc]/g;

/** The signer alone has several times as many, and an ordinary build has none. */
export const FEWEST_HANDOVERS = 500;

/** How many times the machine code hands the mask over. */
export function countHandovers(binary: Buffer): number {
  return binary.toString('latin1').match(HANDOVER)?.length ?? 0;
}
