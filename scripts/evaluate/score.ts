/** One measured figure, and the cases that count against it. */
export interface Figure {
  label: string;
  /** How many cases were looked at. */
  total: number;
  /** One message for each that fell short. */
  failures: string[];
  /** The share that may fall short. Undefined for a figure that has no target. */
  tolerance: number | undefined;
}

export function createFigure(label: string, tolerance: number | undefined): Figure {
  return { label, total: 0, failures: [], tolerance };
}

/** Counts a case, and keeps its description if it fell short. */
export function record(figure: Figure, passed: boolean, describe: () => string): void {
  figure.total++;
  if (!passed) figure.failures.push(describe());
}

/** A target on which nothing was measured is not met. */
export function isMet({ total, failures, tolerance }: Figure): boolean {
  return tolerance === undefined || (total > 0 && failures.length <= total * tolerance);
}

const MAX_MESSAGE_LENGTH = 2_000;

/** A figure against its target, with its first failures. */
export function formatFigure(figure: Figure, shown: number): string {
  const { label, total, failures, tolerance } = figure;
  const passed = total - failures.length;
  const share = total === 0 ? "" : ` (${(Math.floor(passed / total * 10_000) / 100).toFixed(2)}%)`;
  const target = tolerance === undefined ? "" : `, target ${100 - tolerance * 100}%`;
  const mark = tolerance === undefined ? "    " : isMet(figure) ? "ok  " : "MISS";
  const details = failures.slice(0, shown).map((failure) =>
    `       - ${failure.split("\n").map((line) => line.slice(0, MAX_MESSAGE_LENGTH)).join("\n         ")}`
  );
  return [`  ${mark} ${label}: ${passed} of ${total}${share}${target}`, ...details].join("\n");
}
