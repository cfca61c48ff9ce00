import type { Acceptance } from "./types.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

/** Whether the whole of an acceptance's last day, in UTC, has passed. */
export function isExpired({ until }: Pick<Acceptance, "until">, now: Date = new Date()): boolean {
  return until !== undefined && now.getTime() >= Date.parse(until) + DAY_MS;
}
