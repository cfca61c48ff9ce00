/** Pays for work, in steps of a look-up or two each. It throws when the budget is gone. */
export type Spend = (steps: number) => void;

/**
 * Runs `work` on an allowance of its own, and gives undefined if that runs out. The steps are also charged to
 * `outer`, whose exception passes through.
 */
export function within<T>(allowance: number, work: (spend: Spend) => T, outer?: Spend): T | undefined {
  let left = allowance;
  let exhausted: Error | undefined;
  try {
    return work((steps) => {
      outer?.(steps);
      left -= steps;
      if (left < 0) throw exhausted = new Error("The allowance of steps is gone.");
    });
  } catch (error) {
    if (exhausted !== undefined && error === exhausted) return undefined;
    throw error;
  }
}
