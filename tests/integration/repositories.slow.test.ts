import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { createRepository, folderAt } from "../support/repository.ts";

const warningsOf = ({ warnings }) => Object.fromEntries(warnings.map(({ code, names }) => [code, names]));
const pathsOf = (files) => files.map(({ path }) => path);

function writeProgram(path, script) {
  writeFile(path, `#!/bin/sh\n${script}\n`);
  chmodSync(path, 0o755);
}

test("a submodule is there with no network, and work inside it is named and never thrown away", async ({
  giga,
  repo,
  world,
}) => {
  const library = createRepository(join(world.root, "library"), world.env, { "lib.txt": "library\n" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.path, "vendor/library");
  repo.git("commit", "--quiet", "--message", "Add the library");
  rmSync(library.path, { recursive: true });

  const run = await giga.run("test", "@sneak cp vendor/library/lib.txt copy.txt; echo more >> vendor/library/lib.txt");
  const applied = await giga.json(["apply"]);

  expect(await giga.notices(run.id)).toContain("submodule_edits");
  expect(warningsOf(applied).submodule_edits).toEqual(["vendor/library/lib.txt"]);
  expect([repo.read("copy.txt"), repo.read("vendor/library/lib.txt")]).toEqual(["library\n", "library\n"]);
  expect((await giga.failing.json(["discard", run.id, "--yes"])).error.message).toContain("vendor/library/lib.txt");

  const inner = folderAt(join(run.workspace, "vendor/library"), world.env);
  inner.git("commit", "--quiet", "--all", "--message", "Move on");
  const moved = await giga.exec(["apply", run.id]);
  expect([moved.stdout, moved.stderr]).toEqual([
    "Nothing was applied.\n",
    expect.stringContaining("cannot move a submodule"),
  ]);

  inner.git("checkout", "--quiet", "HEAD^");
  await giga.json(["discard", run.id, "--yes"]);
  expect(repo.git("-C", "vendor/library", "worktree", "list").split("\n")).toHaveLength(1);
});

test("in a sparse checkout, an edit outside the cone is refused by name until its folder is brought in", async ({
  giga,
  repo,
}) => {
  repo.commit({ "in/a.txt": "a\n", "out/b.txt": "b\n", "out/untouched.txt": "c\n" });
  repo.git("sparse-checkout", "set", "in");
  const run = await giga.run("test", "@sneak echo A > in/a.txt; mkdir -p out; echo B > out/b.txt");

  expect(pathsOf(run.changedFiles)).toEqual(["in/a.txt", "out/b.txt"]);
  expect((await giga.failing.json(["apply"])).error.message).toContain("outside your sparse checkout: out/b.txt");
  expect(repo.read("in/a.txt")).toBe("a\n");
  await giga.json(["commit", "--yes"]);
  expect(repo.git("diff", "--name-status", "main", run.branch)).toBe("M\tin/a.txt\nM\tout/b.txt");

  repo.git("sparse-checkout", "add", "out");
  await giga.json(["apply"]);
  expect([repo.read("in/a.txt"), repo.read("out/b.txt")]).toEqual(["A\n", "B\n"]);
});

test("whatever is made in the worktree and will not land is named in the run, the diff and the preview", async ({
  giga,
  repo,
}) => {
  repo.commit({ ".gitignore": "*.log\ndeps/\n.env\n", ".worktreeinclude": ".env\n" });
  repo.write(".env", "A=1\n");
  repo.write(".giga/config.toml", 'setup = "mkdir deps; touch deps/installed"\n');
  await giga.json(["project", "trust", "--yes"]);
  const steps =
    "touch a.txt debug.log; mkdir empty; mkfifo pipe; git init -q inner; touch inner/x; sleep 0.05; echo B=2 >> .env";

  const run = await giga.run("test", `@sneak ${steps}`);

  const leftOut = {
    ignored_files: ["debug.log"],
    empty_folders: ["empty/"],
    special_files: ["pipe"],
    nested_repository: ["inner/"],
    local_files: [".env"],
  };
  expect(await giga.notices(run.id)).toEqual(expect.arrayContaining(Object.keys(leftOut)));
  expect(warningsOf(await giga.json(["diff"]))).toEqual(leftOut);
  expect(warningsOf(await giga.json(["commit", "--dry-run"]))).toEqual(leftOut);
});

test("hooks in a generated, ignored folder run for our commit and for the agent's", async ({ giga, repo, world }) => {
  const log = join(world.root, "hooks.log");
  repo.commit({ ".husky/pre-commit": `basename "$PWD" >> ${log}\n` });
  writeProgram(join(repo.path, ".husky/_/pre-commit"), 'sh "$(dirname "$0")/../pre-commit"');
  repo.write(".husky/_/.gitignore", "*");
  repo.git("config", "core.hooksPath", ".husky/_");

  const run = await giga.run("test", "@sneak echo a > a.txt; git add .; git commit -qm Mine; echo b > b.txt");
  await giga.json(["commit", "--yes"]);

  expect(readFileSync(log, "utf8")).toBe(`${run.sessionId}\n${run.sessionId}\n`);
  expect(repo.git("diff", "--name-only", "main", run.branch)).toBe("a.txt\nb.txt");
});

test.for(["rebase -q", "merge -q --no-edit"])(
  "after the agent's git %s main, only its own change shows",
  async (how, { giga, repo }) => {
    await giga.run("test", "@sneak echo a > a.txt; git add .; git commit -qm Mine");
    repo.commit({ "newer.txt": "main\n" });

    const run = await giga.run("test", `@sneak git ${how} main; echo b > b.txt`, "--continue");

    expect(pathsOf(run.changedFiles)).toEqual(["b.txt"]);
    expect(pathsOf((await giga.json(["diff", "--all"])).files)).toEqual(["a.txt", "b.txt"]);
    await giga.json(["rewind", "--yes"]);
    expect(pathsOf((await giga.json(["diff"])).files)).toEqual(["a.txt"]);
  },
);

test("a filter on the caller's PATH alone works, with its key in .git, also after a restart", async ({
  giga,
  repo,
  world,
}) => {
  const bin = join(world.root, "bin");
  writeProgram(join(bin, "scramble"), 'test -f "$(git rev-parse --git-dir)/scramble/key" && tr a-z n-za-m');
  repo.write(".git/scramble/key", "");
  for (const setting of ["clean", "smudge"]) repo.git("config", `filter.scramble.${setting}`, "scramble");
  repo.git("config", "filter.scramble.required", "true");
  const env = { PATH: `${bin}${delimiter}${world.env.PATH}` };
  folderAt(repo.path, { ...world.env, ...env }).commit({
    ".gitattributes": "*.secret filter=scramble\n",
    "a.secret": "plain\n",
  });
  await giga.api();

  await giga.json(["run", "@sneak cat a.secret a.secret > b.secret", "--agent", "test"], { env });
  await giga.json(["service", "stop"]);
  await giga.api();
  await giga.json(["apply"], { env });

  expect(repo.read("b.secret")).toBe("plain\nplain\n");
});

test.for([
  ["text", "ONE\ntwo\n"],
  ["text eol=crlf", "ONE\r\ntwo\r\n"],
])(
  "files that were committed with CRLF before they were marked `%s` change only when edited",
  async ([attributes, edited], { giga, repo }) => {
    repo.commit({ "old.txt": "one\r\ntwo\r\n", "other.txt": "other\r\n" });
    repo.commit({ ".gitattributes": `*.txt ${attributes}\n` });
    // A new date makes git read a file again, and call it modified.
    for (const name of ["old.txt", "other.txt"]) utimesSync(join(repo.path, name), 1, 1);

    const reading = await giga.run("test", "@sneak touch -t 200001010000 other.txt", "--mode", "read");
    const editing = await giga.run("test", "@sneak touch -t 200001010000 other.txt; sed -i s/one/ONE/ old.txt");

    expect(reading.changedFiles).toEqual([]);
    expect(pathsOf(editing.changedFiles)).toEqual(["old.txt"]);
    await giga.json(["apply"]);
    expect([repo.read("old.txt"), repo.read("other.txt")]).toEqual([edited, "other\r\n"]);
    await giga.json(["apply", "--undo"]);
    expect(repo.read("old.txt")).toBe("one\r\ntwo\r\n");
  },
);

test("file names that are not UTF-8 are edited, deleted and kept apart", async ({ giga, repo }) => {
  const at = (name) => Buffer.concat([Buffer.from(`${repo.path}/`), Buffer.from(name, "latin1")]);
  for (const name of ["caf\xe9", "caf\xe8", "gone\xe9"]) writeFileSync(at(name), `${name}\n`);
  repo.git("add", ".");
  repo.git("commit", "--quiet", "--message", "Latin-1");
  await giga.run(
    "test",
    String.raw`@sneak echo new > "$(printf 'caf\351')"; rm "$(printf 'gone\351')"; echo lookalike > 'caf\351'`,
  );

  const shown = await giga.json(["diff", "--", String.raw`caf\351`]);
  expect(shown.files).toMatchObject([{ status: "modified", patch: expect.stringContaining("+new") }]);
  await giga.json(["apply", "--yes"]);

  expect([readFileSync(at("caf\xe9"), "utf8"), readFileSync(at("caf\xe8"), "utf8")]).toEqual(["new\n", "cafè\n"]);
  expect([existsSync(at("gone\xe9")), repo.read(String.raw`caf\351`)]).toEqual([false, "lookalike\n"]);
});

test("an apply stores none of the user's other files, and deleting the session deletes its refs", async ({
  giga,
  repo,
}) => {
  const run = await giga.run("test", "@sneak echo a > a.txt");
  repo.write("large.bin", "never stored");

  await giga.json(["apply"]);
  expect(() => repo.git("cat-file", "-e", repo.git("hash-object", "large.bin"))).toThrow();

  expect((await giga.json(["session", "delete", run.sessionId, "--yes"])).ref).toBeNull();
  expect(repo.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
});

test("a run from a subfolder says where it works, and tells the agent where the user was", async ({
  giga,
  repo,
  world,
}) => {
  repo.commit({ "packages/app/index.js": "" });

  const run = await giga.json(["run", "hello", "--agent", "test"], { cwd: join(repo.path, "packages/app") });

  expect(await giga.notices(run.id)).toContain("started_in_subfolder");
  expect(readFileSync(join(world.folderOf(run.sessionId), "raw.jsonl"), "utf8")).toContain("its folder packages/app");
});

test("an apply during a rebase warns, and once the rebase is aborted it can be applied again", async ({
  giga,
  repo,
}) => {
  repo.commit({ "other.txt": "one\n" });
  await giga.run("test", "@sneak echo eight >> notes.md");
  repo.git("-c", "sequence.editor=sed -i s/pick/edit/", "rebase", "--interactive", "HEAD^");

  expect(warningsOf(await giga.json(["apply"])).operation_in_progress).toEqual(["git rebase"]);
  repo.git("rebase", "--abort");
  expect(warningsOf(await giga.json(["diff"])).no_longer_applied).toEqual(["notes.md"]);

  expect((await giga.json(["apply"])).applied).toBe(true);
  expect(repo.read("notes.md")).toContain("eight");
});

test("a session that began from a commit is updated from the branch that holds it", async ({ giga, repo }) => {
  const run = await giga.run("test", "@sneak echo a > a.txt", "--base", repo.git("rev-parse", "HEAD"));
  await giga.json(["diff"]);
  repo.commit({ "newer.txt": "main\n" });

  expect(await giga.json(["session", "update"])).toMatchObject({ updated: true, from: "main" });
  expect(existsSync(join(run.workspace, "newer.txt"))).toBe(true);
  expect((await giga.json(["session", "show"])).changeState).toBe("reviewed");
});

test("a repository that was cloned again gets a remedy, and its sessions can be deleted", async ({
  giga,
  repo,
  world,
}) => {
  const run = await giga.run("test", "@sneak echo a > a.txt");
  const old = join(world.root, "old");
  renameSync(repo.path, old);
  folderAt(world.root, world.env).git("clone", "--quiet", "--no-local", old, repo.path);

  for (const command of [["diff"], ["apply"], ["discard", "--yes"]]) {
    expect((await giga.failing.json(command)).error.message).toContain("cloned again");
  }
  expect((await giga.json(["session", "delete", run.sessionId, "--yes"])).keptFolder).toBe(run.workspace);
  expect(readFileSync(join(run.workspace, "a.txt"), "utf8")).toBe("a\n");
});

test("a run whose worktree is deleted under it fails, and a retry makes it again", async ({ giga, world }) => {
  const once = join(world.root, "once");
  const run = await giga.failing.run(
    "test",
    `@sneak echo a > a.txt; test -e ${once} || { touch ${once}; rm -r "$PWD"; }`,
  );

  expect(run.error.message).toContain("was deleted during this run");
  expect(pathsOf((await giga.json(["retry"])).changedFiles)).toEqual(["a.txt"]);
});

test.for([
  ["a shallow clone", (source, path) => source.git("clone", "--quiet", "--depth=1", `file://${source.path}`, path)],
  [
    "a partial clone",
    (source, path) => source.git("clone", "--quiet", "--filter=blob:none", `file://${source.path}`, path),
  ],
  ["a worktree", (source, path) => source.git("worktree", "add", "--quiet", "-b", "side", path)],
])(
  "in %s, a file becomes a folder, a folder a link, and all of it is applied, undone and committed",
  async ([, make], { giga, repo, world }) => {
    repo.commit({ "docs/a.md": "a\n" });
    repo.git("config", "uploadpack.allowFilter", "true");
    const checkout = folderAt(join(world.root, "checkout"), world.env);
    make(repo, checkout.path);
    const steps = "rm -r notes.md docs; mkdir notes.md; echo inner > notes.md/inner; ln -s notes.md docs";
    const api = await giga.api();
    const { sessionId: id, branch } = await giga.json(["run", `@sneak ${steps}`, "--agent", "test"], {
      cwd: checkout.path,
    });

    await api.call("POST /api/sessions/{id}/apply", { id, body: {} });
    expect([checkout.read("notes.md/inner"), readlinkSync(join(checkout.path, "docs"))]).toEqual([
      "inner\n",
      "notes.md",
    ]);
    await api.call("DELETE /api/sessions/{id}/apply", { id, query: {} });
    expect(checkout.git("status", "--porcelain")).toBe("");
    await api.call("POST /api/sessions/{id}/commit", { id, body: { env: world.env } });
    expect(checkout.git("ls-tree", "-r", "--name-only", branch)).toBe("docs\nnotes.md/inner");
  },
);

test("an apply never writes through a link of the user's that points out of the checkout", async ({
  giga,
  repo,
  world,
}) => {
  await giga.run("test", "@sneak mkdir out; echo theirs > out/file.txt");
  const outside = join(world.root, "outside");
  mkdirSync(outside);
  repo.git("-c", `alias.link=!ln -s ${outside} out`, "link");

  expect((await giga.failing.json(["apply"])).error.message).toContain("out");
  expect(readdirSync(outside)).toEqual([]);
});

test("a rename that changes only letter case lands where git is told that the disk ignores case", async ({
  giga,
  repo,
}) => {
  await giga.run("test", "@sneak git mv notes.md Notes.md");
  repo.git("config", "core.ignorecase", "true");

  await giga.json(["apply"]);

  expect(readdirSync(repo.path).sort()).toEqual([".git", "Notes.md"]);
});
