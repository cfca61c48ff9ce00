import { canonicalJson, entriesOf, isObject, type Json, pointerTo } from "../json.ts";
import { childrenUnder, type SchemaNode } from "../read/node.ts";
import { reachableFrom, writtenIn } from "../read/references.ts";
import { namePatterns, settledName, type Shape } from "../shape.ts";
import type { EditFacts, Place, Walk } from "./edit.ts";
import type { Form, Pair } from "./pairing.ts";

/** A keyword that does not validate. `text` is equal for notes that say the same. */
interface Note {
  keyword: string;
  value: Json;
  text: string;
  part: SchemaNode;
}

/** A note replaced, added or dropped. */
interface Swap {
  place: Place;
  before?: Note;
  after?: Note;
}

/** Keywords whose schemas are judged as one condition, so that the walker never gets to the notes inside. */
const CONDITIONS: readonly string[] = [
  "not",
  "if",
  "then",
  "else",
  "dependentSchemas",
  "dependencies",
  "contains",
  "propertyNames",
  "anyOf",
  "oneOf",
];

const FALSE_BY_DEFAULT: readonly string[] = ["deprecated", "readOnly", "writeOnly", "nullable"];

function notesIn(parts: Iterable<SchemaNode>): Note[] {
  const notes: Note[] = [];
  for (const part of parts) {
    for (const [keyword, written] of entriesOf(part.notes)) {
      // A discriminator's mapping only repeats the union's references, and changes whenever they are respelled.
      const value = keyword === "discriminator" && isObject(written)
        ? written.propertyName ?? written
        : written;
      const saysNothing = keyword !== "default" &&
        (value === "" || (value === false && FALSE_BY_DEFAULT.includes(keyword)));
      if (!saysNothing) notes.push({ keyword, value, text: `${keyword} ${canonicalJson(value)}`, part });
    }
  }
  return notes;
}

function textsOf(notes: Note[]): Set<string> {
  return new Set(notes.map(({ text }) => text));
}

function swapsBetween(place: Place, olds: Note[], news: Note[]): Swap[] {
  const [oldTexts, newTexts] = [textsOf(olds), textsOf(news)];
  const come = news.filter(({ text }) => !oldTexts.has(text));
  const swaps = olds.filter(({ text }) => !newTexts.has(text)).map((before): Swap => {
    const index = come.findIndex(({ keyword }) => keyword === before.keyword);
    return { place, before, after: index < 0 ? undefined : come.splice(index, 1)[0] };
  });
  return [...swaps, ...come.map((after) => ({ place, after }))];
}

function recordSwap({ place, before, after }: Swap, walk: Walk): void {
  const pointerOf = (note?: Note): string | undefined => note && pointerTo(note.part.pointer, note.keyword);
  walk.record(place, {
    type: "note",
    keyword: (after ?? before)?.keyword,
    before: before?.value,
    after: after?.value,
    oldPointer: pointerOf(before),
    newPointer: pointerOf(after),
  });
}

/** Records the notes that changed at a place. One that only moved, through a reference or a union, did not. */
export function compareNotes(place: Place, olds: Form[], news: Form[], pairs: Pair[], walk: Walk): void {
  const allOf = (forms: Form[]): Note[] => notesIn(new Set(forms.flatMap(({ shape }) => shape.parts)));
  const [allOld, allNew] = [allOf(olds), allOf(news)];
  const [oldTexts, newTexts] = [textsOf(allOld), textsOf(allNew)];
  const swaps = pairs.length === 0
    ? swapsBetween(place, allOld, allNew)
    : pairs.flatMap(({ place: inner }) => {
      const before = notesIn(inner.before.parts);
      return swapsBetween(inner, before, notesIn(inner.after.parts)).filter((swap) =>
        !isInlinedAway(swap, before)
      );
    });
  const replaced = textsOf(swaps.flatMap(({ before, after }) => before && after ? [before, after] : []));
  for (const swap of swaps) {
    const { before, after } = swap;
    const [lone, elsewhere] = before === undefined ? [after, oldTexts] : [before, newTexts];
    const hasMoved = !(before && after) && lone !== undefined &&
      (elsewhere.has(lone.text) || replaced.has(lone.text));
    if (!hasMoved) recordSwap(swap, walk);
  }
}

/** Inlining a definition drops those of its notes that the referring schema overrode. Nobody was reading them. */
function isInlinedAway({ place, before, after }: Swap, olds: Note[]): boolean {
  if (before === undefined || after !== undefined) return false;
  const wasOverridden = olds.find(({ keyword }) => keyword === before.keyword) !== before;
  return wasOverridden && before.part.pointer.split("/").length === 3 &&
    /^\/(\$defs|definitions)\//.test(before.part.pointer) &&
    !place.after.parts.some(({ pointer }) => pointer === before.part.pointer);
}

/** Records the notes that changed inside conditions, at the place that the conditions are on. */
export function compareNotesInConditions(place: Place, before: Shape, after: Shape, walk: Walk): void {
  const samePatterns = JSON.stringify(namePatterns(before)) === JSON.stringify(namePatterns(after));
  const keywords = samePatterns ? CONDITIONS : [...CONDITIONS, "patternProperties", "additionalProperties"];
  const notesUnder = (shape: Shape): Note[] => {
    const isUnvisited = (part: SchemaNode, keyword: string): boolean =>
      part.rules[keyword] !== undefined &&
      (keyword === "if" || !shape.settled.has(settledName(part, keyword)));
    const starts = shape.parts.flatMap((part) =>
      keywords.filter((keyword) => isUnvisited(part, keyword)).flatMap((keyword) =>
        childrenUnder(part, keyword)
      )
    );
    const reached = reachableFrom(starts);
    walk.engine.budget.spend(10 * reached.size);
    return notesIn(reached);
  };
  const swaps = swapsBetween(place, notesUnder(before), notesUnder(after));
  if (swaps.length === 0) return;
  const [oldTexts, newTexts] = [before, after].map(({ parts }) => textsOf(notesIn(reachableFrom(parts))));
  for (const swap of swaps) {
    const isNew = swap.after !== undefined && !oldTexts?.has(swap.after.text);
    if (isNew || (swap.before !== undefined && !newTexts?.has(swap.before.text))) recordSwap(swap, walk);
  }
}

/** Whether a form says anything, at any depth, that the old shape did not. */
export function bringsNewNotes(form: Shape, old: Shape): boolean {
  const known = textsOf(notesIn(reachableFrom(old.parts)));
  return notesIn(reachableFrom(form.parts.slice(-1))).some(({ text }) => !known.has(text));
}

/** A definition that nothing refers to changes no call, but its text is sent to the model like any other. */
export function compareUnusedDefinitions(
  root: Place,
  before: SchemaNode,
  after: SchemaNode,
  walk: Walk,
): void {
  if (!isObject(after.source) || (after.source.$defs ?? after.source.definitions) === undefined) return;
  const used = reachableFrom([after]);
  const unused = notesIn([...writtenIn(after)].filter((node) => !used.has(node)));
  const known = textsOf(unused.length > 0 ? notesIn(writtenIn(before)) : []);
  for (const { text, value, part, keyword } of unused) {
    if (known.has(text) || typeof value !== "string") continue;
    walk.record(root, {
      type: "note",
      keyword: "$defs",
      after: value,
      newPointer: pointerTo(part.pointer, keyword),
    });
  }
}

/** The descriptions and defaults that only the new schema holds, wherever they stand: in dead branches too. */
export function strayNotes(before: SchemaNode, after: SchemaNode): EditFacts[] {
  const telling = (root: SchemaNode): Note[] =>
    notesIn(writtenIn(root)).filter(({ keyword }) => keyword === "description" || keyword === "default");
  const known = textsOf(telling(before));
  return telling(after).filter(({ text }) => !known.has(text)).map(({ keyword, value, part }) => ({
    type: "note",
    keyword,
    after: value,
    newPointer: pointerTo(part.pointer, keyword),
  }));
}
