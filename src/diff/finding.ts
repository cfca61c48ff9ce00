import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { canonicalJson } from "../schema/json.ts";
import { byCodePoint } from "../text/order.ts";
import type { Change } from "./change.ts";
import { ruleOf } from "./rules/index.ts";
import { SEVERITIES } from "./rules/rule.ts";

/** What a comparison knows of a finding. The rule table and the fingerprint supply the rest. */
export type Facts = Omit<Change, "tool" | "param" | "severity" | "id"> & { param?: string | null };

const ID_BYTES = 10;

/** Completes a finding. Fields left undefined are dropped, so that a `Change` survives JSON unchanged. */
export function createChange(facts: Facts): Change {
  const { kind, subject, param = null, detail, pointer, hint, ...rest } = facts;
  const rule = ruleOf(kind);
  if (rule === undefined) throw new Error(`The rule table has no kind "${kind}".`);
  const change: Change = {
    kind,
    tool: subject.type === "tool" ? subject.name : null,
    param,
    severity: rule.severity,
    detail,
    id: fingerprint(facts),
    subject,
    pointer,
  };
  const optional = { ...rest, hint: hint ?? (rule.severity === "info" ? undefined : rule.action) };
  return Object.assign(
    change,
    Object.fromEntries(Object.entries(optional).filter(([, v]) => v !== undefined)),
  );
}

/** The same finding, attributed to one of several servers. The server is part of the id. */
export function withServer(change: Change, server: string): Change {
  return { ...change, server, id: fingerprint({ ...change, server }) };
}

/**
 * Users keep ids in their settings, so what goes in here may never change. Of the pointer only the first key
 * counts (it tells input from output): moving a schema behind a `$ref` must not void an acceptance.
 */
function fingerprint(facts: Facts): string {
  const { server, kind, subject, param, pointer, variant, keyword } = facts;
  const isSet = keyword === "enum" || keyword === "type";
  const [before, after] = [facts.before, facts.after].map((value) =>
    isSet && Array.isArray(value) ? value.map(canonicalJson).sort() : value
  );
  const part = pointer.split("/", 2)[1];
  const text = canonicalJson({
    server,
    kind,
    subject,
    param: param ?? null,
    part,
    variant,
    keyword,
    before,
    after,
  });
  return bytesToHex(sha256(utf8ToBytes(text)).subarray(0, ID_BYTES));
}

/** The order of every report: severity, tool, parameter, then whatever makes it total. */
export function compareChanges(a: Change, b: Change): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    byCodePoint(a.tool ?? "", b.tool ?? "") ||
    byCodePoint(a.param ?? "", b.param ?? "") ||
    byCodePoint(a.server ?? "", b.server ?? "") ||
    byCodePoint(a.subject.name ?? "", b.subject.name ?? "") ||
    byCodePoint(a.kind, b.kind) ||
    byCodePoint(a.id, b.id);
}
