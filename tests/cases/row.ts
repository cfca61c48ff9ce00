/**
 * A model-labelled change: its name, the worst severity that it must give, and the two sides. `none` means no
 * finding, and `shown` means breaking with an example.
 */
export type Row = [string, "shown" | "breaking" | "warning" | "info" | "none", unknown, unknown];

export const STRING = { type: "string" };
export const INTEGER = { type: "integer" };
export const NUMBER = { type: "number" };
export const QUERY = object({ q: STRING }, { required: ["q"] });
export const SEARCH = { name: "search", description: "Find notes.", inputSchema: QUERY };

export function object(properties, keywords = {}) {
  return { type: "object", properties, ...keywords };
}
