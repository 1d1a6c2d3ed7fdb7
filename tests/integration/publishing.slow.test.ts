import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { MADE_UP_KEY } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { longCommand, pidsWith } from "../support/processes.ts";
import { addHook, addRemote } from "../support/remotes.ts";

const change = (giga, ...flags) => giga.run("test", "Fix it\n@sneak echo a > a.txt", ...flags);

test("commit and push carry the reviewed change, signed and past the hooks, and leave the checkout alone", async ({
  giga,
  repo,
  world,
}) => {
  const origin = addRemote(world);
  repo.write(
    "sign.sh",
    '#!/bin/sh\ncat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; printf -- "-----BEGIN PGP SIGNATURE-----\\nmade up\\n-----END PGP SIGNATURE-----\\n"',
  );
  chmodSync(join(repo.path, "sign.sh"), 0o755);
  repo.write("AGENTS.md", "mine alone");
  repo.git("config", "gpg.program", join(repo.path, "sign.sh"));
  repo.git("config", "commit.gpgsign", "true");
  addHook(world, "pre-commit", "echo linting; sleep 0.3");
  const { branch } = await change(giga);
  await giga.json(["diff"]);

  expect((await giga.failing.json(["commit"])).error.code).toBe("confirmation_required");
  expect((await giga.failing.json(["push", "--yes"])).error.remedy).toContain("giga commit");
  const committed = await giga.exec(["commit", "-m", "Привет; $(true)", "--yes"]);
  await giga.json(["push", "--yes"]);

  expect([committed.code, committed.stderr]).toEqual([0, expect.stringContaining("linting")]);
  expect(origin.git("show", "--name-only", "--format=%an %s", branch)).toBe("Test Привет; $(true)\n\na.txt");
  expect(origin.git("cat-file", "commit", branch)).toContain("gpgsig");
  expect([repo.git("branch", "--show-current"), repo.has("a.txt")]).toEqual(["main", false]);
  expect([(await giga.json(["commit", "--yes"])).created, (await giga.json(["push", "--yes"])).exit]).toEqual([
    false,
    0,
  ]);
});

test("a session that changed nothing says so, and asks no question first", async ({ giga }) => {
  await giga.run("test", "@say It is done already.");

  expect((await giga.failing.exec(["commit"])).stderr).toMatch(/^error: The session has changed nothing/);
  expect((await giga.exec(["apply"])).stdout).toContain("The session changed nothing");
});

test("content that changed since it was shown is neither committed nor pushed", async ({ giga, world }) => {
  addRemote(world);
  const run = await change(giga);
  await giga.json(["diff"]);
  await giga.json(["commit", "--yes"]);
  world.worktreeOf(run).commit({ "late.txt": "unseen" });

  for (const verb of ["commit", "push", "pr"])
    expect((await giga.failing.json([verb, "--yes"])).error.code).toBe("stale_review");
});

test("a hook that fails or rewrites files makes no commit, and a slow one can be canceled", async ({
  giga,
  repo,
  world,
}) => {
  const { branch } = await change(giga);
  const { command, marker } = longCommand();

  addHook(world, "pre-commit", "echo 'bad style'; exit 1");
  expect((await giga.failing.json(["commit", "--yes"])).error.message).toContain("bad style");
  addHook(world, "pre-commit", "echo more >> a.txt; git add a.txt");
  expect((await giga.failing.json(["commit", "--yes"])).error.code).toBe("stale_review");
  addHook(world, "pre-commit", `echo working; ${command}`);
  const slow = giga.start(["commit", "--yes"]);
  await expect.poll(() => [slow.output.stderr.includes("working"), pidsWith(marker).length]).toEqual([true, 1]);
  slow.child.kill("SIGINT");

  await expect.poll(() => pidsWith(marker)).toEqual([]);
  expect(repo.git("rev-parse", branch)).toBe(repo.git("rev-parse", "main"));
  addHook(world, "pre-commit", "echo unstaged >> a.txt");
  expect((await giga.exec(["commit", "--yes"])).stderr).toContain("its edits are not in the commit: a.txt.");
  expect(repo.git("show", `${branch}:a.txt`)).toBe("a\nmore");
});

test.for(["post-commit", "pre-push"])(
  "a crash in the %s hook is recorded once and repeats nothing",
  async (hook, { giga, repo, world }) => {
    const origin = addRemote(world);
    const run = await change(giga);
    addHook(world, hook, `rm "$0"; kill -9 ${(await giga.api()).pid}`);

    for (const verb of ["commit", "commit", "push", "push"]) await giga.start([verb, "--yes"]).done;

    expect([repo, origin].map((side) => side.git("rev-list", "--count", `main..${run.branch}`))).toEqual(["1", "1"]);
    expect((await giga.events(run.sessionId)).flatMap(({ type }) => (type.startsWith("change.") ? type : []))).toEqual([
      "change.committed",
      "change.pushed",
    ]);
  },
);

test("a push is stopped by a secret in any commit, a missing remote, or a branch that moved", async ({
  giga,
  repo,
  world,
}) => {
  const run = await giga.run(
    "test",
    "@sneak echo $GEMINI_API_KEY > k.txt; git add .; git commit -qm k; echo db=postgres://app:s3cr3t-pw9@db.internal/app > k.txt",
  );
  await giga.json(["commit", "--yes"]);
  expect((await giga.failing.json(["push", "--yes"])).error.remedy).toContain("git remote add");
  const origin = addRemote(world);
  origin.git("branch", "-D", run.branch);

  const stopped = await giga.failing.json(["push", "--yes"]);
  expect([stopped.exit, stopped.error.message]).toEqual([
    20,
    expect.stringMatching(/Postgre.* in k\.txt, a key or token in k\.txt/),
  ]);
  expect(JSON.stringify(stopped)).not.toContain(MADE_UP_KEY);
  expect(origin.git("branch", "--list", "giga/*")).toBe("");

  repo.commit({ "theirs.txt": "x" });
  repo.git("push", "--quiet", "origin", `main:refs/heads/${run.branch}`);
  expect((await giga.failing.json(["push", "--yes", "--allow-secrets"])).error.message).toContain("rejected");
  expect(origin.git("rev-parse", run.branch)).toBe(repo.git("rev-parse", "main"));
  expect((await giga.failing.json(["pr", "--yes"])).error).toEqual(stopped.error);
});

test("a receipt verifies offline, proves its commit, and fails on any alteration or another key", async ({
  giga,
  repo,
  world,
}) => {
  const run = await giga.detach("test", "Fix <b>it</b>\n@shell echo a > a.txt", "--check", "test -f a.txt");
  await giga.json(["approve", (await giga.request(run)).id]);
  await giga.wait(run);
  await giga.json(["diff"]);
  const { commit } = await giga.json(["commit", "--yes"]);
  const { fingerprint } = await giga.json(["receipt", "key"]);
  const elsewhere = { env: { GIGALOOM_DATA_DIR: join(world.root, "other") } };

  for (const file of ["r.json", "r.html"]) {
    await giga.json(["receipt", "export", "--output", file]);
    const verify = (...flags) => giga.json(["receipt", "verify", file, ...flags]);
    const refuse = (...flags) => giga.failing.json(["receipt", "verify", file, ...flags]);
    expect(await verify("--commit", run.branch)).toMatchObject({ valid: true, commit, warnings: [] });
    expect((await refuse("--commit", "main")).exit).toBe(1);
    expect((await giga.failing.json(["receipt", "verify", file], elsewhere)).error.message).toContain("another key");
    expect((await giga.json(["receipt", "verify", file, "--key", fingerprint], elsewhere)).valid).toBe(true);
    const text = repo.read(file);
    repo.write(file, `\ufeff${text.replaceAll("\n", "\r\n")}`);
    expect((await verify()).valid).toBe(true);
    const alterations = [
      text.replace("Fix", "Fax"),
      text.replace('"prompt":', '"prompt":"other","prompt":'),
      text.replace('"kind":', '"more":1,"kind":'),
      `${text}<p>approved`,
      text.slice(0, -40),
    ];
    for (const altered of alterations) {
      repo.write(file, altered);
      expect((await refuse()).error?.code).toBe("receipt_invalid");
    }
    if (file === "r.html") expect(text).not.toContain("<b>");
  }
  const { entries } = await giga.json(["receipt", "export"]);
  expect(entries[1].entry).toMatchObject({
    agentVersion: "1.2.3",
    approvals: [{ target: "echo a > a.txt", decision: { allowed: true, by: "user" } }],
  });
  expect(existsSync(elsewhere.env.GIGALOOM_DATA_DIR)).toBe(false);
});

test("a receipt says when what landed is not what was checked, and still proves the user's own commit of it", async ({
  giga,
  repo,
}) => {
  await change(giga, "--check", "true");
  repo.commit({ "moved-on.txt": "x" });
  await giga.json(["diff"]);
  await giga.json(["apply"]);
  repo.commit({ "a.txt": "a\n" });

  await giga.json(["receipt", "export", "-o", "r.json"]);

  expect((await giga.json(["receipt", "verify", "r.json", "--commit", "HEAD"])).warnings).toEqual([
    "The tree that landed by apply is not the tree that was checked.",
    "The tree of HEAD is not the tree that was checked.",
  ]);
});

test("artifacts are written out, and a support bundle holds none of the work", async ({ giga, repo, world }) => {
  await giga.run("test", "Plum job\n@sneak mkdir d; echo plum > d/new.txt", "--check", "echo plums");

  await giga.json(["session", "artifacts", "--output", "out"]);

  expect([
    repo.read("out/files/d/new.txt"),
    repo.read("out/checks/1-echo-plums.log"),
    repo.read("out/pull-request.md").split("\n")[0],
  ]).toEqual(["plum\n", "plums\n", "# Plum job"]);
  repo.git("apply", "out/change.patch");
  const { stdout } = await giga.exec(["support", "export"]);
  expect(JSON.parse(stdout).runs).toMatchObject([{ status: "succeeded" }]);
  expect(stdout).not.toMatch(new RegExp(`plum|${world.root}`, "i"));
});
