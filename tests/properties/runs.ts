import process from "node:process";

/** fast-check's settings. `PROPERTY_SCALE` multiplies the runs and `PROPERTY_SEED` picks other cases. */
export function runs(count: number) {
  return {
    numRuns: Math.ceil(count * Number(process.env.PROPERTY_SCALE ?? 1)),
    seed: Number(process.env.PROPERTY_SEED ?? 1),
  };
}

/** A test's time limit, generous because only the count of runs is meant to bound it. */
export const TIMEOUT = 120_000 * Math.max(1, Number(process.env.PROPERTY_SCALE ?? 1));
