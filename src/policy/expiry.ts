import type { Acceptance } from "./types.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

/** Whether the whole of an acceptance's last day, in UTC, has passed. */
export function isExpired({ until }: Pick<Acceptance, "until">, now: Date = new Date()): boolean {
  return until !== undefined && now.getTime() >= Date.parse(until) + DAY_MS;
}

/** Whether a text in the form `YYYY-MM-DD` names a real day, as February 30 does not. */
export function isCalendarDay(day: string): boolean {
  return new Date(day).toJSON()?.startsWith(day) === true;
}
