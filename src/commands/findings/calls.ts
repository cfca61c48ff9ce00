import { createCallTally } from "../../calls/tally.ts";
import type { Snapshot } from "../../snapshot/types.ts";
import { readChunks } from "../io/read.ts";

type Tally = ReturnType<typeof createCallTally>;
type TallyOptions = Parameters<typeof createCallTally>[2];

/** Streams a log of any size, from a file or standard input, through a tally. */
export function tallyCalls(path: string, before: Snapshot, after: Snapshot, options: TallyOptions): Tally {
  const tally = createCallTally(before, after, options);
  let decoder: TextDecoder | undefined;
  for (const chunk of readChunks(path)) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    tally.write(decoder.decode(chunk, { stream: true }));
  }
  tally.write(decoder?.decode() ?? "");
  return tally;
}

function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if (first === 0xff || second === 0) return "utf-16le";
  return first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
}
