/** The largest file, or single message from a server, that is read. */
export const MAX_BYTES = 128 * 1024 * 1024;

/** The deepest nesting of arrays and objects in a file or a message. */
export const MAX_DEPTH = 512;

/** The most pages that one list may take. */
export const MAX_PAGES = 10_000;

/** The most findings that one schema of one tool may give. */
export const MAX_FINDINGS_PER_SCHEMA = 1_000;
