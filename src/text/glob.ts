/**
 * Whether the whole of `text` fits `glob`, where `*` is any run of characters and `?` is any one. It uses no
 * regular expression, so that a long name from a server cannot make it backtrack for ever.
 */
export function matchesGlob(glob: string, text: string): boolean {
  if (!glob.includes("*") && !glob.includes("?")) return glob === text;
  const [pattern, characters] = [[...glob], [...text]];
  let position = 0;
  let index = 0;
  let star: { position: number; index: number } | undefined;
  while (index < characters.length) {
    if (pattern[position] === "*") {
      star = { position: ++position, index };
    } else if (pattern[position] === "?" || pattern[position] === characters[index]) {
      position++;
      index++;
    } else if (star !== undefined) {
      position = star.position;
      index = ++star.index;
    } else {
      return false;
    }
  }
  return pattern.slice(position).every((character) => character === "*");
}
