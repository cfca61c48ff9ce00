import { canonicalJson, entriesOf, isObject, type Json, pointerTo } from "../json.ts";
import { STRING } from "../logic/kinds.ts";
import { childrenUnder, type SchemaNode } from "../read/node.ts";
import { definitionsOf, reachableFrom, writtenIn } from "../read/references.ts";
import { settledName, type Shape, shapeOf } from "../shape.ts";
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
  if (allOld.length + allNew.length === 0) return;
  const swaps = pairs.length === 0
    ? swapsBetween(place, allOld, allNew)
    : pairs.flatMap((pair) => swapsIn(pair.place, walk));
  const replaced = textsOf(swaps.flatMap(({ before, after }) => before && after ? [before, after] : []));
  const [oldTexts, newTexts] = [textsOf(allOld), textsOf(allNew)];

  // A note on a whole union that moves into one of its forms is missing from the others, and was never about them.
  const hasMoved = ({ place: inner, before, after }: Swap): boolean => {
    const [note, forms, elsewhere] = before === undefined
      ? [after, news, oldTexts]
      : [before, olds, newTexts];
    if (note === undefined || (before && after) || !(elsewhere.has(note.text) || replaced.has(note.text))) {
      return false;
    }
    const holders = forms.filter(({ shape }) => shape.parts.includes(note.part));
    const isAboutStrings = note.keyword === "format" &&
      pairs.some((pair) => pair.place === inner && pair.kinds & STRING);
    return (holders.length > 1 || holders.length === forms.length) && !isAboutStrings;
  };
  for (const swap of swaps) if (!hasMoved(swap)) recordSwap(swap, walk);
}

/** A note that the referring schema overrides comes and goes as references are inlined. It counts only when it is new. */
function swapsIn(place: Place, walk: Walk): Swap[] {
  const [olds, news] = [byVisibility(place.before), byVisibility(place.after)];
  const gone = olds.overridden.filter(({ text }) => !walk.holdsNote("after", text));
  // zod refers to another property's schema, whose notes are compared as that property's.
  const isBorrowed = ({ part }: Note): boolean =>
    part.pointer.startsWith("/properties/") && !part.pointer.includes("/allOf/");
  const come = news.overridden.filter((note) => !isBorrowed(note) && !walk.holdsNote("before", note.text));
  const hidden = swapsBetween(place, gone, come).filter(({ after }) => after !== undefined);
  return [...swapsBetween(place, olds.visible, news.visible), ...hidden];
}

function byVisibility({ parts }: Shape): { visible: Note[]; overridden: Note[] } {
  const notes = notesIn(parts);
  const overridden = new Set<Note>();
  for (const note of notes) {
    const rivals = overridden.has(note)
      ? []
      : notes.filter((other) => other !== note && other.keyword === note.keyword);
    const beneath = rivals.length === 0 ? [] : shapeOf([note.part]).parts;
    for (const rival of rivals) if (beneath.includes(rival.part)) overridden.add(rival);
  }
  return { visible: notes.filter((note) => !overridden.has(note)), overridden: [...overridden] };
}

/** Every note written in a document. */
export function noteTextsIn(root: SchemaNode): Set<string> {
  return textsOf(notesIn(writtenIn(root)));
}

/** Records the notes that changed inside conditions, at the place that the conditions are on. */
export function compareNotesInConditions(place: Place, before: Shape, after: Shape, walk: Walk): void {
  const notesUnder = (shape: Shape): Note[] => {
    const isUnvisited = (part: SchemaNode, keyword: string): boolean =>
      part.rules[keyword] !== undefined &&
      (keyword === "if" || !shape.settled.has(settledName(part, keyword)));
    const starts = shape.parts.flatMap((part) =>
      CONDITIONS.filter((keyword) => isUnvisited(part, keyword)).flatMap((keyword) =>
        childrenUnder(part, keyword).filter(({ pointer }) => keyword === "if" || !shape.settled.has(pointer))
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
  after: SchemaNode,
  walk: Walk,
): void {
  if (definitionsOf(after).length === 0) return;
  const used = reachableFrom([after]);
  const unused = notesIn([...writtenIn(after)].filter((node) => !used.has(node)));
  for (const { text, value, part, keyword } of unused) {
    if (typeof value !== "string" || walk.holdsNote("before", text)) continue;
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
