/** The numbers that fix the protocol. */

export const LANES = 64;
export const DEPTH = 15;
export const MASKS = 35;

/** Bits of work in each round of the sumcheck, and before the queries. */
export const ROUND_WORK = [12, 11, 10, 9, 8, 7, 7];
export const QUERY_WORK = 16;

/** Each number of queries, and the most cells that a lane may have with it. */
export const QUERIES = [
  [51, 1237],
  [52, 1314],
  [53, 1392],
  [54, 1472],
  [55, 1553],
];

/** As the digest lists them. */
export const PARAMETERS = [LANES, 2 ** DEPTH, 7, MASKS, ROUND_WORK, QUERY_WORK, ...QUERIES].flat();
