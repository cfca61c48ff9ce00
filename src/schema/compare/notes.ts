import { STRING } from "../logic/kinds.ts";
import type { SchemaNode } from "../read/node.ts";
import { writtenIn } from "../read/references.ts";
import { type Shape, shapeOf } from "../shape.ts";
import { conditionalParts } from "../variants.ts";
import type { Place, Walk } from "./edit.ts";
import { type Note, notesIn, recordSwap, type Swap, swapsBetween, textsOf } from "./note.ts";
import type { Form, Pair } from "./pairing.ts";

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
  // The same union may be a choice of forms on one side, and a mere condition on the other.
  const inConditions = (forms: Form[], { text }: Note): boolean =>
    forms.some(({ shape }) => textsOf(notesIn(conditionalParts(shape, ["anyOf", "oneOf"]))).has(text));
  const isStillThere = ({ before, after }: Swap): boolean =>
    before === undefined
      ? after !== undefined && inConditions(olds, after)
      : after === undefined && inConditions(news, before);
  for (const swap of swaps) if (!hasMoved(swap) && !isStillThere(swap)) recordSwap(swap, walk);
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
