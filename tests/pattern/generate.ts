import fc from "fast-check";

const ATOMS = ["a", "b", "a", "b", "-", ".", "[ab]", "[^a]", "\\w", "\\W", "\\d", "\\s", "[^]", "[]", "😀"];
const ASSERTIONS = ["^", "$", "\\b", "\\B"];
const QUANTIFIERS = ["*", "+", "?", "*?", "+?", "{2}", "{0}", "{0,2}", "{1,3}", "{2,}", "{2,3}?", "{3}"];
const LETTERS = ["a", "b", "-", "0", "\n"];

/** Patterns so small that the native engine is safe on short texts, and so can judge. */
export function smallPatterns(extraAtoms: string[] = []) {
  const level = (depth: number): fc.Arbitrary<string> => {
    const atom = fc.constantFrom(...ATOMS, ...extraAtoms);
    const quantified = (body) =>
      fc.tuple(body, fc.constantFrom(...QUANTIFIERS)).map((parts) => parts.join(""));
    const items = [atom, atom, quantified(atom), fc.constantFrom(...ASSERTIONS)];
    if (depth > 0) {
      const inner = level(depth - 1);
      const wrapped = (...openings) =>
        fc.tuple(fc.constantFrom(...openings), inner).map(([o, p]) => `${o}${p})`);
      items.push(wrapped("(", "(?:"), quantified(wrapped("(", "(?:")), wrapped("(?=", "(?!", "(?<=", "(?<!"));
    }
    const sequence = fc.array(fc.oneof(...items), { maxLength: 3 }).map((parts) => parts.join(""));
    return fc.oneof(sequence, sequence, fc.tuple(sequence, sequence).map((parts) => parts.join("|")));
  };
  return fc.tuple(level(2), fc.constantFrom("%", "^%$", "^(?:%)$", "^%", "%$"))
    .map(([pattern, frame]) => frame.split("%").join(pattern));
}

/** Small patterns with a group that a backreference reads. */
export function patternsWithBackreferences() {
  return fc.tuple(smallPatterns(), smallPatterns(["(?:\\1)", "(?:\\1)", "(?:\\1)"]), fc.boolean())
    .map(([group, rest, whole]) => whole ? `^(${group})(?:${rest})\\1$` : `(${group})?${rest}`);
}

/** Every text of up to `length` characters from a small alphabet, shortest first. */
export function allTexts(length: number): string[] {
  const texts = [""];
  for (const text of texts) if (text.length < length) texts.push(...LETTERS.map((letter) => text + letter));
  return texts;
}

/** The native engine, asked at each code point: by itself it also starts between the halves of an emoji. */
export function nativeMatcher(source: string, flags = "") {
  const expression = new RegExp(`[^]*?(?:${source})`, `uy${flags}`);
  return (text: string) => {
    expression.lastIndex = 0;
    return expression.test(text);
  };
}

/** A budget like the engine's, which also tells what was spent. */
export function budget(limit = 2_000_000) {
  const meter = {
    spent: 0,
    spend(steps: number) {
      meter.spent += steps;
      if (meter.spent > limit) throw new RangeError("out of steps");
    },
  };
  return meter;
}
