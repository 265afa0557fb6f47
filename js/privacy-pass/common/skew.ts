/** How far apart the clocks of origins, stores and clients may be, in milliseconds. */
export const MAX_SKEW = 300_000;
