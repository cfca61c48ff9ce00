/** Groups items by key. Groups and their members keep the order in which they were met. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [item]);
    else group.push(item);
  }
  return groups;
}

/** A number and its noun: `1 tool`, `2 tools`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Joins pieces with spaces into lines of about `width` characters. A piece is never broken. */
export function wrap(pieces: readonly string[], width: number): string[] {
  const lines: string[] = [];
  let line: string | undefined;
  for (const piece of pieces) {
    if (line === undefined) line = piece;
    else if (line.length + piece.length < width) line += ` ${piece}`;
    else {
      lines.push(line);
      line = piece;
    }
  }
  return line === undefined ? lines : [...lines, line];
}

/** The leading pieces that fit in `room` characters, then `rest`'s word on how many did not. */
export function within(room: number, pieces: readonly string[], rest: (left: number) => string): string[] {
  const kept = pieces.filter((piece) => (room -= piece.length + 1) >= 0);
  return kept.length < pieces.length ? [...kept, rest(pieces.length - kept.length)] : kept;
}
