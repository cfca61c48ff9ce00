import { expect, test } from "bun:test";
import { added, removed, REPORTS, reworded, tightened, times, undecided, unreachable } from "./findings.ts";

for (const [name, format] of Object.entries(REPORTS)) {
  test(`${name} never lets "could not check" look clean`, () => {
    for (const changes of [[undecided("a")], [unreachable("hub")], [unreachable("hub"), removed("a")]]) {
      expect(format(changes)).toContain("Could not check");
      expect(format(changes)).not.toMatch(/No (breaking )?changes|✅|\bOK\b/);
    }
    expect(format([unreachable("hub")], { failOn: "never" })).toContain("Could not check");
    expect(format([undecided("a")], { failOn: "never" })).not.toMatch(/No (breaking )?changes|✅|\bOK\b/);
    expect(format([])).not.toContain("Could not check");
  });

  test(`${name} carries the notes and ends in a newline`, () => {
    for (const changes of [[], [tightened("a")]]) {
      const output = format(changes, { notes: ["The baseline records only tools."] });
      expect(output).toContain("The baseline records only tools.");
      expect(output).toEndWith("\n");
    }
  });

  test(`${name} grows in proportion to the findings`, () => {
    const sizeFor = (tools) =>
      format(times(tools, (n) => [tightened(`a${n}`, { after: n }), removed(`b${n}`)]).flat()).length;
    expect(sizeFor(2_000) / sizeFor(200)).toBeLessThan(11);
  });
}

test("a release whose descriptions changed is not called safe", () => {
  const changes = [reworded("a", "Reads.", "Reads and sends."), added("b", {})];
  for (const name of ["text", "markdown", "github", "junit", "html"]) {
    expect(REPORTS[name](changes)).toContain("No breaking changes, but 1 changed description");
  }
  expect(REPORTS.markdown(changes)).toStartWith("## ⚠️");
  expect(REPORTS.markdown([added("b", {})])).toStartWith("## ✅ No breaking changes\n");
});

test("the verdict follows the failure level", () => {
  expect(REPORTS.text([added("b", {})], { failOn: "info" })).toContain(
    "Failed: 1 change to review (1 info).",
  );
  expect(REPORTS.text([removed("a")], { failOn: "never" })).toContain("Passed with 1 breaking change.");
  expect(REPORTS.text([removed("a"), undecided("b")]))
    .toContain("Failed: 1 breaking change; 1 change could be neither proved safe nor shown to break.");
});

test("no command is offered to accept a server that is down", () => {
  expect(REPORTS.text([unreachable("hub")])).not.toContain("to accept");
  expect(REPORTS.text([undecided("a")])).toContain("to accept");
});
