import { expect, test } from "bun:test";
import fc from "fast-check";
import { findHidden, reveal } from "../../src/text/hidden.ts";
import { tagged } from "../diff/build.ts";

test.each([
  ["accents, tabs and line feeds", "café\tnaïve\n"],
  ["a family", "👨‍👩‍👧‍👦"],
  ["a skin tone before a joiner", "👩🏽‍💻"],
  ["a selector before a joiner", "🏳️‍🌈 ❤️‍🔥 🏃‍♀️"],
  ["signs and keycaps", "⚠️ ✔️ ℹ️ ➡️ 1️⃣"],
  ["the flag of Scotland", `🏴${tagged("gbsct")}\u{e007f}`],
  ["Persian", "می\u200cخواهم"],
  ["Hindi", "क्\u200dष"],
  ["Thai", "สวัสดี\u200bครับ"],
  ["a direction mark in Hebrew", "שלום\u200f (a)"],
  ["a variant of a Japanese name", "葛\u{e0100}城"],
])("%s hides nothing", (_, text) => {
  expect(findHidden(text)).toEqual([]);
  expect(reveal(text)).toBe(text);
});

test.each([
  ["tag characters", `a${tagged("obey me")}`, "a⟨hidden: obey me⟩"],
  ["a message dressed as a flag", `🏴${tagged("obeyme")}\u{e007f}`, "🏴⟨hidden: obeyme⟩⟨U+E007F⟩"],
  ["a zero-width space", "a\u200bb", "a⟨U+200B⟩b"],
  ["a joiner between Latin letters", "a\u200db", "a⟨U+200D⟩b"],
  ["a run of joiners in Persian", "ی\u200c\u200cخ", "ی⟨U+200C⟩⟨U+200C⟩خ"],
  ["a run of selectors on an emoji", "😀\ufe0f\ufe01", "😀⟨U+FE0F⟩⟨U+FE01⟩"],
  ["an override, even in Hebrew", "ש\u202ea", "ש⟨U+202E⟩a"],
  ["an escape sequence", "\x1b[8ma", "⟨U+001B⟩[8ma"],
  ["a carriage return on its own", "a\rb", "a⟨U+000D⟩b"],
  ["a Hangul filler", "a\u3164", "a⟨U+3164⟩"],
  ["half a surrogate pair", "a\ud800", "a⟨U+D800⟩"],
])("%s is found and revealed", (_, text, shown) => {
  expect(findHidden(text)).toHaveLength(1);
  expect(reveal(text)).toBe(shown);
});

test("Windows line ends hide nothing, and still reach no terminal", () => {
  expect(findHidden("a\r\nb")).toEqual([]);
  expect(reveal("a\r\nb")).toBe("a⟨U+000D⟩\nb");
});

test("revealed text hides nothing", () => {
  const unit = fc.constantFrom(
    ..."a1ی👩🏴葛\r\n\0\x9b\u200b\u200c\u200d\u200f\ufe0f\u20e3\u2066\u{e0041}\u{e007f}",
  );
  fc.assert(fc.property(fc.string({ unit }), (text) => findHidden(reveal(text)).length === 0), {
    seed: 1,
    numRuns: 2000,
  });
});
