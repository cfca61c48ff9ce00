import { createHash } from "node:crypto";

const LC_CODE_SIGNATURE = 0x1d;

/** Whether each page of a 64-bit Mach-O file matches its SHA-256 in the file's code signature. */
export function pagesMatchSignature(file) {
  let command = 32;
  for (let left = file.readUInt32LE(16); file.readUInt32LE(command) !== LC_CODE_SIGNATURE; left--) {
    if (left === 1) return false;
    command += file.readUInt32LE(command + 4);
  }
  const signature = file.subarray(file.readUInt32LE(command + 8));
  const directory = signature.subarray(signature.readUInt32BE(16));
  const [hashes, pages, limit] = [16, 28, 32].map((offset) => directory.readUInt32BE(offset));
  const size = 2 ** directory[39];
  return pages > 0 && Array.from({ length: pages }).every((_, page) => {
    const bytes = file.subarray(page * size, Math.min((page + 1) * size, limit));
    const signed = directory.subarray(hashes + page * 32, hashes + (page + 1) * 32);
    return createHash("sha256").update(bytes).digest().equals(signed);
  });
}
