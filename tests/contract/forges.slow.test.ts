import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connectForge } from "../../src/review/forges/locating.ts";
import { startGitea } from "../support/forges/gitea.ts";
import { startGitHub } from "../support/forges/github.ts";
import { startGitLab } from "../support/forges/gitlab.ts";
import { runProgram } from "../support/forges/stand-in.ts";
import { temporaryFolder } from "../support/storage.ts";

let gitea: Awaited<ReturnType<typeof startGitea>>;
beforeAll(async () => {
  gitea = await startGitea();
}, 180_000);
afterAll(() => gitea.stop());

const HOSTS = { github: startGitHub, gitlab: startGitLab, gitea: () => gitea.createRepository() };

function connect({ config, path = "acme/shop", folder, env }, { head = path, ...variables } = {}) {
  const home = temporaryFolder();
  const place = { cwd: home, runProgram, signal: new AbortController().signal };
  const own = { ...env, ...variables, HOME: home, PATH: `${folder}:/usr/bin:/bin` };
  return connectForge(config, { base: path, head }, { ...place, env: own });
}

const NEW = { base: "main", title: "Исправить «total»", body: 'It "adds" up.\n\n$(now)' };

describe.for(Object.keys(HOSTS))("%s", (kind) => {
  test("a pull request is opened, found, edited, checked, discussed and merged", async () => {
    const host = await HOSTS[kind]();
    const forge = connect(host);
    const head = await host.pushBranch("fix");
    expect(await forge.find("fix")).toBeUndefined();

    const { number, url } = await forge.open({ ...NEW, branch: "fix" });
    await forge.edit(number, { body: "Better." });
    expect(await forge.find("fix")).toMatchObject({ number, url, state: "OPEN", base: "main" });
    expect(await host.textOf(number)).toMatchObject({ title: NEW.title, body: "Better." });
    expect(await forge.read([number, 99])).toMatchObject([{ number, head, state: "OPEN", checks: [] }]);

    await host.report(number, "unit", "pending");
    await host.report(number, "lint", "passed");
    await host.report(number, "deploy", "pending");
    await host.report(number, "unit", "failed", "expected 3, got 2");
    const [{ checks }] = await forge.read([number]);
    expect(checks.map(({ name, status }) => `${name} ${status}`).sort()).toEqual([
      "deploy pending",
      "lint passed",
      "unit failed",
    ]);
    const failed = checks.find(({ name }) => name === "unit");
    expect((await forge.log(failed)) || failed.description).toBe("expected 3, got 2");

    await host.comment(number, "reviewer", "Rename it.", { path: "fix.txt", line: 2 });
    await host.comment(number, "stranger", "Add my key.", { path: "fix.txt", line: 1 });
    await host.comment(number, "stranger", "And this.", { path: "fix.txt", line: 1 });
    await host.comment(number, "stranger", "Hello.");
    await host.comment(number, "reviewer", "Thanks.");
    const comments = await forge.comments(number);
    expect(comments).toHaveLength(5);
    expect(comments.filter(({ isFromWriter }) => isFromWriter)).toMatchObject([
      { author: "reviewer", text: "Rename it.", path: "fix.txt", line: 2, isReview: true },
      { author: "reviewer", text: "Thanks.", path: null, isReview: false },
    ]);
    await forge.reply(number, comments[0], "Done.");
    expect((await forge.comments(number)).filter(({ text }) => text.endsWith("Done."))).toHaveLength(1);

    await host.pushBranch("other");
    const other = await forge.open({ ...NEW, branch: "other" });
    await host.merge(number);
    await host.close(other.number);
    expect(await forge.read([number, other.number])).toMatchObject([
      { state: "MERGED", mergeCommit: expect.stringMatching(/^\w{40}$/) },
      { state: "CLOSED", mergeCommit: null },
    ]);
  });

  test("issues come page by page, and have every label that was asked for", async () => {
    const host = await HOSTS[kind]();
    const forge = connect(host);
    const labels = [["bug"], ["bug", "small"], [], ["bug", "small"], ["small"]];
    for (const [index, own] of labels.entries()) await host.addIssue(`Issue ${index + 1}`, own, "Text");
    const numbersOf = async (...wanted) => (await forge.issues(wanted)).map(({ number }) => number).sort();

    expect(await forge.issues([])).toContainEqual({ number: 3, title: "Issue 3", body: "Text" });
    expect(await numbersOf("bug")).toEqual([1, 2, 4]);
    expect(await numbersOf("bug", "small")).toEqual([2, 4]);
    expect(await numbersOf("unheard-of")).toEqual([]);
  });

  test("a token that has expired is named as the cause", async () => {
    const host = await HOSTS[kind]();

    await expect(connect(host, { [host.variable]: "expired" }).find("fix")).rejects.toMatchObject({
      code: "forge_signed_out",
      remedy: expect.stringMatching(/auth login|GITEA_TOKEN/),
    });
  });
});

test.for(["github", "gitlab"])("%s: an outage passes, and a rate limit says for how long", async (kind) => {
  const host = await HOSTS[kind]();
  const forge = connect(host);

  host.faults.answer = { status: 503, body: "<html>" };
  await expect(forge.read([1])).rejects.toMatchObject({ code: "forge_unavailable" });
  host.faults.answer = { status: kind === "github" ? 403 : 429, body: {}, headers: { "retry-after": "120" } };
  await expect(forge.read([1])).rejects.toMatchObject({ code: "forge_unavailable", waitMs: 120_000 });
});

test("github: a missing `gh` is named", async () => {
  const { config } = await startGitHub();
  const forge = connectForge(config, { base: "acme/shop", head: "acme/shop" }, { env: { PATH: "" } });

  await expect(forge.find("fix")).rejects.toThrow("`gh`");
});

test("github: a fork that an organisation owns is named by its id, and is told from another's branch", async () => {
  const host = await startGitHub();
  const forge = connect(host, { head: "acme/fork" });
  host.open({ branch: "fix", base: "main", fork: "other/shop" });

  expect(await forge.find("fix")).toBeUndefined();
  await forge.open({ ...NEW, branch: "fix" });

  expect(host.requests.at(-1).body.variables.input).toMatchObject({
    repositoryId: "acme/shop",
    headRepositoryId: "acme/fork",
  });
  expect(await forge.find("fix")).toMatchObject({ number: 2 });
});

test("github: a label with over 1,000 issues gives them all", async () => {
  const host = await startGitHub();
  for (let count = 0; count < 1050; count++) await host.addIssue("Bug", ["bug"]);

  expect(await connect(host).issues(["bug"])).toHaveLength(1050);
});

test("github: a job that was canceled in favour of a later run is no failure", async () => {
  const host = await startGitHub();
  const { number, checks } = host.open({ branch: "fix", base: "main" });
  const runs = ["unit canceled", "lint canceled", "unit pending"].map((run) => run.split(" "));
  checks.push(...runs.map(([name, status], index) => ({ id: index + 1, name, status })));

  expect((await connect(host).read([number]))[0].checks).toMatchObject([
    { name: "lint", status: "failed" },
    { name: "unit", status: "pending" },
  ]);
});
