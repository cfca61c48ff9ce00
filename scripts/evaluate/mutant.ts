import type { JsonObject } from "../../src/schema/json.ts";
import type { Edit } from "./edits.ts";
import { copyOf, reachablePlaces, rewrite, routesTo } from "./places.ts";
import type { Random } from "./random.ts";

/** A document, and the place in it that an edit is about. */
export interface Version {
  root: JsonObject;
  place: JsonObject;
}

/** A document before and after one edit. */
export interface Mutant {
  original: Version;
  edited: Version;
}

/** Makes an edit at a random place where it applies. The root keeps its `type`, which clients insist on. */
export function mutate(schema: JsonObject, edit: Edit, random: Random): Mutant | undefined {
  const [before, after] = [copyOf(schema), copyOf(schema)];
  const places = reachablePlaces(before);
  for (const place of random.shuffle(places)) {
    const keywords = edit(place, random);
    if (keywords === false || (place === before && ("type" in keywords || !("properties" in place)))) {
      continue;
    }
    const twin = reachablePlaces(after)[places.indexOf(place)]!;
    rewrite(twin, copyOf({ ...place, ...keywords }));
    return { original: { root: before, place }, edited: { root: after, place: twin } };
  }
  return undefined;
}

/** The places that a value must pass through to meet the edit. */
export function focusOf({ root, place }: Version): ReturnType<typeof routesTo> {
  return routesTo(place, root);
}
