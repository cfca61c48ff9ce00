const BY_FORMAT: Readonly<Record<string, string>> = {
  "date-time": "2026-01-15T09:30:00Z",
  "date": "2026-01-15",
  "time": "09:30:00Z",
  "duration": "PT1H",
  "email": "user@example.com",
  "idn-email": "user@example.com",
  "hostname": "example.com",
  "idn-hostname": "example.com",
  "ipv4": "192.0.2.1",
  "ipv6": "2001:db8::1",
  "uri": "https://example.com/",
  "url": "https://example.com/",
  "iri": "https://example.com/",
  "uri-reference": "https://example.com/",
  "iri-reference": "https://example.com/",
  "uri-template": "https://example.com/{id}",
  "uuid": "123e4567-e89b-42d3-a456-426614174000",
  "json-pointer": "/example",
  "relative-json-pointer": "0/example",
  "byte": "ZXhhbXBsZQ==",
  "base64": "ZXhhbXBsZQ==",
};

const BY_LAST_WORD: Readonly<Record<string, string>> = {
  url: "https://example.com/",
  uri: "https://example.com/",
  email: "user@example.com",
  date: "2026-01-15",
  path: "example.txt",
  file: "example.txt",
  filename: "example.txt",
};

/** Strings that a real call might pass for a property of this name and format, best first. */
export function sampleStrings(name: string, format: unknown, length: number): string[] {
  const word =
    name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z]+/).at(-1)?.replace(/s$/, "") ?? "";
  const formatted = Object.hasOwn(BY_FORMAT, String(format)) ? BY_FORMAT[String(format)] : undefined;
  if (formatted === undefined) {
    return [Object.hasOwn(BY_LAST_WORD, word) ? String(BY_LAST_WORD[word]) : "example"];
  }
  // Where the length is the point of the example, a sample is stretched or cut to it.
  const stretched = formatted.includes("@") ? formatted.padStart(length, "a") : formatted.padEnd(length, "a");
  const canStretch = formatted.includes("example") && !formatted.includes("=");
  const short = formatted.includes("@")
    ? ["a@b.co"]
    : formatted.startsWith("https")
    ? ["http://a.co", "a:b"]
    : [];
  return [formatted, ...canStretch ? [stretched] : [], ...short];
}

const DATE = "20[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])";
const TIME = "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]+)?(Z|[+-]0[0-9]:00)";

const PATTERNS: Readonly<Record<string, string>> = {
  "date": DATE,
  "time": TIME,
  "date-time": `${DATE}T${TIME}`,
  "email": "[A-Za-z0-9_+!#-]+@[a-z0-9]+\\.[a-z0-9]+",
  "uuid": "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
  "uri": "[a-z]+://[a-z0-9.]+(/[A-Za-z0-9._~-]*)*",
  "hostname": "[a-z0-9]{1,63}(\\.[a-z0-9]{1,63})*",
};

/** A pattern that only strings of this format match, though not all of them do. */
export function patternOfFormat(format: unknown): string | undefined {
  return Object.hasOwn(PATTERNS, String(format)) ? `^${PATTERNS[String(format)]}$` : undefined;
}
