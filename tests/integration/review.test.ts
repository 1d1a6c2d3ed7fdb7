import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { addRemote } from "../support/remotes.ts";
import { openTerminal } from "../support/terminal.ts";

const TWO_FILES = "@sneak echo a > a.txt; echo b > b.txt";
const LINES = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join("");
const THREE_HUNKS =
  "@sneak sed -e 's/^line 2$/TOP/' -e 's/^line 15$/MIDDLE/' -e 's/^line 29$/END/' long.txt > next; mv next long.txt";

const namesIn = ({ warnings }, code) => warnings.find((warning) => warning.code === code)?.names;
const entryOf = (receipt, kind) => receipt.entries.findLast(({ entry }) => entry.kind === kind).entry;
const stateOf = async (api, { sessionId: id }) => (await api.call("GET /api/sessions/{id}", { id })).changeState;

test("only the files that were shown count as reviewed, and the others are named before they land", async ({
  giga,
  repo,
}) => {
  const run = await giga.run("test", TWO_FILES);
  const api = await giga.api();
  await giga.exec(["diff", "--stat"]);
  await giga.exec(["diff", "--", "a.txt"]);

  const refused = await giga.failing.json(["apply"]);
  expect([refused.error.code, repo.has("a.txt")]).toEqual(["confirmation_required", false]);
  expect(refused.error.message).toMatch(/review: b\.txt\.$/);
  expect((await giga.exec(["session", "list"])).stdout).toContain("ready +2 -0");

  expect((await giga.exec(["apply", "--yes"])).stderr).toContain("Not shown for review: b.txt");
  const receipt = await api.call("GET /api/sessions/{id}/receipt", { id: run.id, query: {} });
  expect(entryOf(receipt, "change")).toMatchObject({
    reviewed: false,
    files: [
      { path: "a.txt", reviewed: true },
      { path: "b.txt", reviewed: false },
    ],
  });
  expect(entryOf(receipt, "summary").warnings).toContain("Not shown for review: b.txt.");
  expect(await stateOf(api, run)).toBe("applied");
});

test("a turn's diff reviews a file only if the earlier turns' part of it was seen", async ({ giga, world }) => {
  const first = await giga.run("test", TWO_FILES);
  const api = await giga.api();
  const id = first.sessionId;
  const diff = (...flags) => giga.json(["diff", id, ...flags]);
  const reviews = async () =>
    (await api.call("GET /api/sessions/{id}/diff", { id, query: {} })).files.map(({ review }) => review);
  await diff("a.txt");
  await giga.run("test", "@sneak echo more | tee -a a.txt b.txt > c.txt", "--continue");
  expect(await reviews()).toEqual(["changed", "unseen", "unseen"]);

  await diff("--turn");
  expect(await reviews()).toEqual(["reviewed", "unseen", "reviewed"]);
  await diff();
  expect(await stateOf(api, first)).toBe("reviewed");

  chmodSync(join(first.workspace, "a.txt"), 0o755);
  expect(await reviews()).toEqual(["changed", "reviewed", "reviewed"]);
  await diff();
  world.worktreeOf(first).git("clean", "--force", "c.txt");
  const apply = () => api.call("POST /api/sessions/{id}/apply", { id, body: { confirmed: true } });
  await expect(apply()).rejects.toMatchObject({ code: "stale_review", message: expect.stringContaining("c.txt") });
});

test("a file is dropped from the change, and put back without harming later work", async ({ giga, world }) => {
  const run = await giga.run("test", `${TWO_FILES}; rm notes.md`);
  const worktree = world.worktreeOf(run);
  await giga.json(["diff"]);

  expect((await giga.failing.json(["discard", "--yes", "--", "typo.txt"])).error.code).toBe("not_found");
  const dropped = await giga.json(["discard", "--yes", "--", "b.txt", "notes.md"]);
  expect(dropped.files).toMatchObject([{ path: "b.txt" }, { path: "notes.md", status: "deleted" }]);
  expect([worktree.has("b.txt"), worktree.has("notes.md")]).toEqual([false, true]);
  expect(await stateOf(await giga.api(), run)).toBe("reviewed");

  worktree.write("a.txt", "by hand\n");
  await giga.json(["discard", "--undo"]);
  expect([worktree.read("a.txt"), worktree.read("b.txt"), worktree.has("notes.md")]).toEqual([
    "by hand\n",
    "b\n",
    false,
  ]);
  expect((await giga.failing.json(["discard", "--undo"])).exit).toBe(50);
});

test("some files are committed and pushed, and a commit that was not pushed can be undone", async ({ giga, world }) => {
  const origin = addRemote(world);
  const run = await giga.run("test", `${TWO_FILES}; git add .; git commit -qm Mine`);
  const worktree = world.worktreeOf(run);
  const agentsTip = worktree.git("rev-parse", "HEAD");

  await giga.json(["commit", "--yes", "--", "b.txt"]);
  await giga.json(["commit", "--undo"]);
  expect(worktree.git("rev-parse", "HEAD")).toBe(agentsTip);

  const partial = await giga.json(["commit", "--yes", "-m", "Only a", "--", "a.txt"]);
  expect(namesIn(partial, "not_committed")).toEqual(["b.txt"]);
  expect((await giga.exec(["push", "--yes"])).stderr).toContain("stay behind: b.txt");
  expect(origin.git("log", "--name-only", "--format=%s", `main..${run.branch}`)).toBe("Only a\n\na.txt");
  expect((await giga.failing.json(["commit", "--undo"])).error.message).toContain("was pushed");

  await giga.json(["commit", "--yes", "-m", "The rest"]);
  expect(worktree.git("log", "--format=%s", "main..")).toBe("The rest\nOnly a");
});

test("giga review keeps, drops and comments hunk by hunk, then sends the comments or applies", async ({
  giga,
  repo,
  world,
}) => {
  repo.commit({ "long.txt": LINES });
  const run = await giga.run("test", `${THREE_HUNKS}; echo junk > junk.txt`);
  expect((await giga.failing.json(["review"])).error.message).toContain("needs a terminal");

  const first = openTerminal(world, ["review"]);
  await first.answer("junk.txt (file 1 of 2, hunk 1 of 1)", "d\r");
  await first.answer("hunk 1 of 3", "c\r");
  await first.answer("Comment:", "Why so loud?\r");
  await first.answer("hunk 1 of 3", "keep\r");
  await first.answer("hunk 2 of 3", "d\r");
  await first.answer("hunk 3 of 3", "k\r");
  await first.answer("Send 1 comment", "y\r");
  expect(await first.exit).toBe(0);
  const { prompt } = await giga.json(["show", run.sessionId]);
  expect(prompt).toMatch(/In long\.txt:[\s\S]*> \+TOP[\s\S]*Why so loud\?[\s\S]*junk\.txt, long\.txt/);

  const second = openTerminal(world, ["review"]);
  await second.answer("hunk 1 of 2", "f\r");
  await second.answer("What now?", "a\r");
  expect(await second.exit).toBe(0);
  expect(repo.read("long.txt")).toBe(LINES.replace("line 2\n", "TOP\n").replace("line 29", "END"));
  expect(repo.has("junk.txt")).toBe(false);
});

test("a hunk is dropped only as it was shown, and an undo takes back only the step that it names", async ({
  giga,
  repo,
}) => {
  repo.commit({ "long.txt": LINES.replaceAll("\n", "\r\n").trimEnd() });
  const run = await giga.run(
    "test",
    "@sneak sed -e 's/^line 2\\b/TOP/' -e 's/^line 30/END/' long.txt > next; mv next long.txt",
  );
  const api = await giga.api();
  const id = run.sessionId;
  const [{ path, object }] = (await api.call("GET /api/sessions/{id}/diff", { id, query: {} })).files;
  const drop = () =>
    api.call("POST /api/sessions/{id}/drop", { id, body: { hunks: [{ path, object, header: "@@ -27,4 +27,4 @@" }] } });

  const { undoId: dropId } = await drop();
  await expect(drop()).rejects.toMatchObject({ code: "stale_review" });
  const { undoId } = await api.call("POST /api/sessions/{id}/apply", { id, body: {} });
  expect(repo.read("long.txt")).toBe(LINES.replace("line 2\n", "TOP\n").replaceAll("\n", "\r\n").trimEnd());

  await api.call("DELETE /api/sessions/{id}/drop", { id, query: { undoId: dropId } });
  await api.call("POST /api/sessions/{id}/apply", { id, body: {} });
  await expect(api.call("DELETE /api/sessions/{id}/apply", { id, query: { undoId } })).rejects.toThrow("applied again");
  expect(repo.read("long.txt")).toMatch(/END$/);
});

test("a rewind warns of an edit by hand, and its undo brings back that edit and the turn", async ({ giga, world }) => {
  const first = await giga.run("test", "@sneak echo a > a.txt");
  const second = await giga.run("test", "@sneak echo b > b.txt", "--continue");
  const worktree = world.worktreeOf(first);
  worktree.write("a.txt", "by hand\n");

  expect((await giga.failing.exec(["rewind"])).stderr).toContain("by hand since the agent's last turn: a.txt.");
  expect(namesIn(await giga.json(["rewind", "--yes"]), "hand_edits")).toEqual(["a.txt"]);
  expect([worktree.read("a.txt"), worktree.has("b.txt")]).toEqual(["a\n", false]);

  expect((await giga.json(["rewind", "--undo"])).runIds).toEqual([second.id]);
  expect([worktree.read("a.txt"), worktree.has("b.txt")]).toEqual(["by hand\n", true]);
});

test("a commit survives a discard and its undo, and the receipt keeps what was pushed", async ({ giga, world }) => {
  addRemote(world);
  const run = await giga.run("test", TWO_FILES);
  const api = await giga.api();
  const id = run.sessionId;
  await giga.json(["diff"]);
  const { commit } = await api.call("POST /api/sessions/{id}/commit", { id, body: { env: world.env } });
  await api.call("POST /api/sessions/{id}/discard", { id });
  expect((await api.call("DELETE /api/sessions/{id}/discard", { id })).changeState).toBe("committed");
  expect((await giga.json(["push", "--yes"])).commit).toBe(commit);
  await api.call("POST /api/sessions/{id}/discard", { id });

  const receipt = await api.call("GET /api/sessions/{id}/receipt", { id, query: {} });

  expect(entryOf(receipt, "change")).toMatchObject({ reviewed: true, files: [{ path: "a.txt" }, { path: "b.txt" }] });
  expect(entryOf(receipt, "landing")).toMatchObject({ commit, remote: "origin", branch: run.branch });
  const body = { text: JSON.stringify(receipt), commit: { ref: commit, cwd: world.repo.path } };
  expect((await api.call("POST /api/receipts/verify", { body })).commit).toBe(commit);
});

test("a private file that no diff showed stays off the remote, also when the agent commits it", async ({
  giga,
  repo,
  world,
}) => {
  const origin = addRemote(world);
  repo.write("private.txt", "mine alone");
  repo.write("notes.md", repo.read("notes.md").replace("four", "draft"));
  const prompt = "@sneak sed s/draft/final/ notes.md > next; mv next notes.md; git add .; git commit -qm All";
  const run = await giga.run("test", prompt, "--include-uncommitted");

  const preview = await giga.json(["commit", "--dry-run"]);
  await giga.json(["commit", "--yes"]);
  await giga.json(["push", "--yes"]);

  expect(preview).toMatchObject({ files: [{ path: "notes.md" }], leftOut: ["private.txt"] });
  expect(namesIn(preview, "uncommitted_carried")).toEqual(["notes.md"]);
  expect(origin.git("log", "--name-only", "--format=", `main..${run.branch}`)).toBe("notes.md");
});

test("the preview of a push lists every commit and file that leaves the machine", async ({ giga, repo, world }) => {
  addRemote(world);
  repo.git("push", "--quiet", "origin", "main");
  repo.commit({ "unpushed.txt": "x" });
  const steps =
    "echo x > passing.txt; git add .; git commit -qm Added; git rm -q passing.txt; echo a > a.txt; git add .; git commit -qm Removed";
  await giga.run("test", `@sneak ${steps}`);

  const { stdout } = await giga.exec(["push", "--dry-run"]);

  expect(stdout).toMatch(/3 commits will be sent:\n.* Removed\n.* Added\n.* Add files \(not yet pushed from main\)/);
  expect(stdout).toContain("also hold: passing.txt, unpushed.txt");
});

test("conflict markers do not land, and a failed or stale check is named in every preview", async ({
  giga,
  repo,
  world,
}) => {
  const run = await giga.failing.run(
    "test",
    "@sneak sed s/four/theirs/ notes.md > next; mv next notes.md",
    "--check",
    "false",
  );
  repo.commit({ "notes.md": repo.read("notes.md").replace("four", "ours") });
  const conflict = (await giga.failing.json(["apply"])).error;
  expect(conflict).toMatchObject({
    message: expect.stringContaining("commits on main"),
    remedy: expect.stringContaining("giga session update"),
  });
  expect(await stateOf(await giga.api(), run)).toBe("conflicted");
  await giga.start(["session", "update", "--resolve"]).done;

  for (const step of ["apply", "commit", "push"]) {
    expect((await giga.failing.json([step, "--yes"])).error.message).toContain("not resolved in notes.md");
  }
  world.worktreeOf(run).write("notes.md", "resolved\n");
  for (const command of [["diff"], ["commit", "--dry-run"], ["apply"]]) {
    const shown = await giga.json(command);
    expect([namesIn(shown, "check_failed"), namesIn(shown, "check_stale")]).toEqual([["false"], ["false"]]);
  }
});

test("a file whose diff was cut is not reviewed, until it has been printed whole", async ({ giga }) => {
  await giga.run("test", "@sneak echo 1 | tee long.txt > short.txt");
  await giga.json(["diff"]);
  await giga.run("test", "@sneak seq 50000 > long.txt; echo 2 > short.txt", "--continue");
  const reviews = async () => (await giga.json(["diff", "--stat"])).files.map(({ review }) => review);

  expect((await giga.exec(["diff"])).stderr).toContain("so not reviewed: long.txt.");
  expect(await reviews()).toEqual(["unseen", "reviewed"]);
  expect((await giga.failing.json(["apply"])).error.code).toBe("confirmation_required");

  await giga.exec(["diff", "--patch"]);
  await giga.json(["diff"]);
  expect(await reviews()).toEqual(["reviewed", "reviewed"]);
});
