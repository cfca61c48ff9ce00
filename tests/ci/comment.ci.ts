// The action's comment step, against a loopback stand-in for GitHub's API. Needs curl and jq.
import { afterAll, beforeEach, expect, test } from "bun:test";
import { join } from "node:path";
import { fromRoot } from "../../scripts/lib/project.ts";
import { exec, useFolders, write } from "../ship/support.ts";

const folder = useFolders();
const USERS = {
  "Bearer workflow": { login: "github-actions[bot]", type: "Bot" },
  "Bearer personal": { login: "maintainer", type: "User" },
  "Bearer read-only": { login: "github-actions[bot]", type: "Bot", readOnly: true },
};
let comments;
beforeEach(() => void (comments = []));

const api = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    const { pathname, searchParams } = new URL(request.url);
    const user = USERS[request.headers.get("authorization")];
    const route = `${request.method} ${pathname}`;
    if (route === "GET /user" && user.type === "User") return Response.json(user);
    if (route === "GET /repos/o/r/issues/7/comments") {
      const [size, page] = ["per_page", "page"].map((name) => Number(searchParams.get(name)));
      return Response.json(comments.slice((page - 1) * size, page * size));
    }
    if (request.method === "GET" || user.readOnly) return new Response(null, { status: 403 });
    const { body } = await request.json();
    if (route === "POST /repos/o/r/issues/7/comments") comments.push({ id: comments.length + 1, user, body });
    else comments.find(({ id }) => route === `PATCH /repos/o/r/issues/comments/${id}`).body = body;
    return Response.json({});
  },
});
afterAll(() => api.stop(true));

function comment(text, { token = "workflow", subject = "." } = {}) {
  const report = join(folder(), "report.md");
  write(report, text);
  const github = { GITHUB_API_URL: api.url.origin, GITHUB_REPOSITORY: "o/r", PULL_REQUEST: "7" };
  return exec(["bash", fromRoot("action", "comment.sh")], {
    env: { PATH: process.env.PATH, ...github, TOKEN: token, REPORT: report, SUBJECT: subject },
  });
}

const texts = () => comments.map(({ body }) => body.replace(/^<!--.*\n/, ""));

test.each(["workflow", "personal"])("a %s token keeps one comment up to date", async (token) => {
  const awkward = '"quoted" \\ $(date) `code`\n\n@file é 🙂\n';
  await comment("first", { token });
  expect(await comment(awkward, { token })).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(texts()).toEqual([awkward]);
});

test("the comment is found beyond the first page", async () => {
  comments = Array.from(
    { length: 200 },
    (_, index) => ({ id: index + 1, user: { type: "User" }, body: "Hi" }),
  );
  await comment("first");
  await comment("second");
  expect(texts().slice(199)).toEqual(["Hi", "second"]);
});

test("another server's comment, and a copy by someone else, are left alone", async () => {
  await comment("copy", { token: "personal" });
  await comment("other", { subject: "other" });
  await comment("ours");
  expect(texts()).toEqual(["copy", "other", "ours"]);
});

test("a token that cannot write gives a warning and no failure", async () => {
  const { status, stdout } = await comment("text", { token: "read-only" });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^::warning/)]);
});
