/** Whether a text starts as an http(s) URL does. */
export function isUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}
