/** A pattern in ECMA-262's spelling, with the flags that it set for itself. */
export interface Respelled {
  source: string;
  flags: string;
}

const ANCHORS: Readonly<Record<string, string>> = {
  "\\A": "(?<![^])",
  "\\Z": "(?![^])",
  "\\z": "(?![^])",
};

const POSIX_CLASSES: Readonly<Record<string, string>> = {
  "[:alnum:]": "0-9A-Za-z",
  "[:alpha:]": "A-Za-z",
  "[:blank:]": "\\t\\x20",
  "[:digit:]": "0-9",
  "[:graph:]": "!-~",
  "[:lower:]": "a-z",
  "[:print:]": "\\x20-~",
  "[:punct:]": "!-/:-@\\x5b-`{-~",
  "[:space:]": "\\t-\\r\\x20",
  "[:upper:]": "A-Z",
  "[:word:]": "\\w",
  "[:xdigit:]": "0-9A-Fa-f",
};

/**
 * Rewrites what Python, Go and .NET spell differently but mean plainly: leading flags, named groups, text
 * anchors, POSIX classes and escaped punctuation. Everything else stays as it is.
 */
export function respell(original: string): Respelled {
  const [prefix = "", flags = ""] = /^\(\?([ims]{1,3})\)/.exec(original) ?? [];
  let inClass = false;
  const tokens = /\\[^]|\[:[a-z]{4,6}:\]|\(\?P<|\(\?P=\w{1,64}\)|[[\]]/g;
  const source = original.slice(prefix.length).replace(tokens, (token) => {
    if (token === "[" || token === "]") inClass = token === "[";
    else if (token[0] === "\\") return (inClass ? undefined : ANCHORS[token]) ?? plainEscape(token);
    else if (inClass) return POSIX_CLASSES[token] ?? token;
    else if (token === "(?P<") return "(?<";
    else if (token[0] === "(") return `\\k<${token.slice(4, -1)}>`;
    return token;
  });
  return { source, flags };
}

/** The `u` flag refuses `\-` and `\_`, which every other dialect reads as the character itself. */
function plainEscape(token: string): string {
  return /^\\[ -/:-@[-`{-~]$/.test(token) ? `\\x${token.charCodeAt(1).toString(16)}` : token;
}

/** How deeply a pattern's groups nest. */
export function nestingOf(source: string): number {
  let depth = 0;
  let deepest = 0;
  let inClass = false;
  for (let index = 0; index < source.length; index++) {
    const character = source[index];
    if (character === "\\") index++;
    else if (character === "[" || character === "]") inClass = character === "[";
    else if (!inClass && character === "(") deepest = Math.max(deepest, ++depth);
    else if (!inClass && character === ")") depth--;
  }
  return deepest;
}
