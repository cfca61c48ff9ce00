import { canonicalJson, isObject } from "../../schema/json.ts";
import { type Named, pairRenames } from "../renames.ts";
import { groupBy } from "../similarity.ts";
import type { Draft } from "./draft.ts";

/** Links each removed property to the one added beside it that is the same thing under another name. */
export function linkRenames(drafts: Draft[]): Draft[] {
  const candidates = drafts.filter(({ source }) => source?.edit.type.startsWith("property_"));
  const parentOf = ({ source }: Draft): string => canonicalJson([source?.place.path, source?.place.variant]);
  for (const siblings of groupBy(candidates, parentOf).values()) {
    const byName = (type: string): Map<string, Draft> =>
      new Map(
        siblings.flatMap((draft) =>
          draft.source?.edit.type === type ? [[draft.source.edit.name ?? "", draft]] : []
        ),
      );
    const [removed, added] = [byName("property_removed"), byName("property_added")];
    for (const [from, to] of pairRenames([...removed].map(describe), [...added].map(describe))) {
      const [old, current] = [removed.get(from)?.facts, added.get(to)?.facts];
      if (old === undefined || current === undefined) continue;
      old.renamed_to = current.param ?? to;
      current.renamed_from = old.param ?? from;
      old.hint =
        `Use '${old.renamed_to}' instead. Authors: keep the old name, marked deprecated, for a release.`;
    }
  }
  return drafts;
}

function describe([name, { facts }]: [string, Draft]): Named {
  const summary = facts.before ?? facts.after;
  const { type, description } = isObject(summary) ? summary : {};
  const types = Array.isArray(type) ? type.filter((each) => each !== "null") : [type];
  return {
    name,
    description: typeof description === "string" ? description : "",
    shape: types.map((each) => `type:${each}`),
  };
}
