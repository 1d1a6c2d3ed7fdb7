import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { findExecutable } from "../../src/core/paths.ts";
import { openDatabase } from "../../src/core/sqlite.ts";
import { VERSION } from "../../src/core/version.ts";
import { TEST_AGENT } from "../support/agents.ts";
import { startFaultyService } from "../support/faulty-service.ts";
import { test } from "../support/fixtures.ts";
import { GIGA } from "../support/world.ts";

const stop = (giga) => giga.exec(["service", "stop", "--wait", "0"]);
const dropReadModel = ({ data }) => {
  for (const suffix of ["", "-wal"]) rmSync(join(data, `read-model.sqlite${suffix}`), { force: true });
};

test("a torn last line is set aside, and the log goes on without a gap", async ({ giga, world }) => {
  const { sessionId } = await giga.run("echo", "one");
  await stop(giga);
  const log = join(world.folderOf(sessionId), "events.jsonl");
  appendFileSync(log, '{"seq":99,"sessionId":"ses_');

  await giga.run("echo", "two", "--continue");

  const events = await giga.events(sessionId);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(readFileSync(`${log}.torn`, "utf8")).toBe('{"seq":99,"sessionId":"ses_\n');
});

test("damaged lines are reported in place, keep their bytes, and leave no run showing as unfinished", async ({
  giga,
  world,
}) => {
  const hurt = await giga.run("echo", "one");
  const other = await giga.run("echo", "other");
  const whole = await giga.events(hurt.id);
  await stop(giga);
  const log = join(world.folderOf(hurt.sessionId), "events.jsonl");
  const lines = readFileSync(log, "utf8").split("\n");
  const damaged = lines.with(2, "\0\0\0").with(3, lines[3].slice(0, -9)).with(-2, "\0\0\0").join("\n");
  writeFileSync(log, damaged);
  dropReadModel(world);

  const events = await giga.events(hurt.sessionId);

  expect(events.flatMap(({ seq, data }) => (data.code === "damaged_event" ? seq : []))).toEqual([3, 4, whole.length]);
  const streamed = [];
  for await (const event of (await giga.api()).events(hurt.sessionId))
    if (streamed.push(event) === events.length) break;
  expect(streamed).toEqual(events);
  expect([(await giga.json(["show", hurt.id])).status, (await giga.json(["show", other.id])).status]).toEqual([
    "interrupted",
    "succeeded",
  ]);
  expect(readFileSync(log, "utf8").startsWith(damaged)).toBe(true);
});

test("a damaged manifest is named, left as it is, and harms no other session", async ({ giga, world }) => {
  const hurt = await giga.run("echo", "one");
  const other = await giga.run("echo", "other");
  await stop(giga);
  const manifest = join(world.folderOf(hurt.sessionId), "manifest.json");
  writeFileSync(manifest, "{ half");
  dropReadModel(world);

  expect((await giga.json(["session", "list"])).items).toMatchObject([{ id: other.sessionId }]);
  expect((await giga.failing.json(["session", "show", hurt.sessionId])).error).toMatchObject({
    code: "damaged",
    message: expect.stringContaining(hurt.sessionId),
  });
  expect((await giga.json(["clean", "--dry-run"])).storage.damaged).toEqual([world.folderOf(hurt.sessionId)]);
  expect(readFileSync(manifest, "utf8")).toBe("{ half");
});

test.for([
  ["deleted", (path) => rmSync(path)],
  ["overwritten", (path) => writeFileSync(path, "no database")],
  ["corrupt behind a sound header", (path) => writeFileSync(path, readFileSync(path).fill(0xee, 4096))],
] as const)("a read model that is %s is rebuilt", async ([, harm], { giga, world }) => {
  await giga.run("echo", "find the needle");
  const before = [await giga.json(["session", "search", "needle"]), await giga.json(["ps", "--all"])];
  await stop(giga);

  harm(join(world.data, "read-model.sqlite"));

  expect([await giga.json(["session", "search", "needle"]), await giga.json(["ps", "--all"])]).toEqual(before);
  expect(before[0].items).toHaveLength(1);
});

test.for([
  ["jobs", "keeps the service from starting"],
  ["audit", "shows only when it is used"],
])("damage to the queue's %s, which %s, is named and repaired", async ([table], { giga, world }) => {
  // A PATH with git alone, so that the doctor starts no agent.
  const env = { PATH: world.home };
  symlinkSync(findExecutable("git", world.env.PATH), join(world.home, "git"));
  await giga.json(["rule", "add", "deny", "command", "rm"]);
  await stop(giga);
  const path = join(world.data, "runtime.sqlite");
  const database = openDatabase(path);
  const { rootpage } = database.get("SELECT rootpage FROM sqlite_schema WHERE name = ?", table);
  database.close();
  writeFileSync(path, readFileSync(path).fill(0xee, (rootpage - 1) * 4096, rootpage * 4096));

  const { error } = await giga.failing.json(["rule", "audit"], { env });
  const { items } = await giga.failing.json(["doctor"], { env });
  const repaired = await giga.json(["doctor", "--fix"], { env });

  expect(error).toMatchObject({ code: "damaged", remedy: expect.stringContaining("giga doctor --fix") });
  expect(items.find(({ subject }) => subject === "queue")).toMatchObject({ level: "error", remedy: error.remedy });
  expect(repaired.items[0]).toMatchObject({ subject: "repair", level: "warning" });
  expect((await giga.json(["rule", "list"])).items).toMatchObject([{ effect: "deny", pattern: "rm" }]);
});

test("on a full disk, the doctor names the cause and clean-up makes room", async ({ repo, world }) => {
  // The data folder is on a small disk that only this script can see.
  const script = `
    mount -t tmpfs -o size=48m none "$GIGALOOM_DATA_DIR" || exit
    giga() { "$NODE" "$GIGA" "$@" --json; }
    trap 'giga service stop > /dev/null' EXIT
    printf '[service]\\nport = 0\\n' > "$GIGALOOM_DATA_DIR/config.toml"
    giga run hi --agent echo --check 'head -c 5000000 /dev/zero > build.bin'
    giga service stop > /dev/null
    cat /dev/zero > "$GIGALOOM_DATA_DIR/filler"
    giga ps; giga doctor; giga clean --older-than 0 --yes`;
  repo.commit({ ".gitignore": "build.bin" });

  const { stdout } = await promisify(execFile)("unshare", ["--map-root-user", "--mount", "sh", "-c", script], {
    cwd: repo.path,
    env: { ...world.env, NODE: process.execPath, GIGA },
  });

  const [run, refused, doctor, cleaned] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(refused.error).toMatchObject({ code: "storage_failed", remedy: expect.stringContaining("giga clean") });
  expect(doctor.items).toContainEqual(expect.objectContaining({ subject: "disk", message: "0 MB free" }));
  expect(cleaned).toMatchObject({ done: true, items: [{ sessionId: run.sessionId, problem: null }] });
  expect(cleaned.bytes).toBeGreaterThan(5_000_000);
});

test("a disk that refuses writes fails requests clearly, and all goes on once it has room", async ({ giga, world }) => {
  const service = await startFaultyService(world);
  const earlier = await giga.run("echo", "earlier");
  const run = await giga.detach("test", "@say begun\n@stream 100000 20");
  await giga.nextEvent(run, ({ type }) => type === "message.delta");
  const limitFiles = (bytes) => execFileSync("prlimit", ["--pid", String(service.child.pid), `--fsize=${bytes}:`]);

  limitFiles(0);
  const refused = await giga.failing.run("echo", "refused");
  expect([refused.exit, refused.error.code]).toEqual([50, "storage_failed"]);
  expect((await giga.json(["show", earlier.id])).text).toBe("earlier");
  limitFiles("unlimited");

  await giga.json(["cancel", run.id]);
  const events = await giga.events(run.id);
  expect([events.at(-1).type, events.at(-1).seq]).toEqual(["run.finished", events.length]);
  expect((await giga.run("echo", "later")).status).toBe("succeeded");
  expect((await giga.json(["ps", "--all"])).items).toHaveLength(3);
});

test("a read-only session folder fails that session alone, and loses no prompt", async ({ giga, world }) => {
  const first = await giga.run("echo", "one");
  await stop(giga);
  // Root ignores a file's mode unless it gives that power up.
  await startFaultyService(world, {
    wrapper: process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [],
  });
  execFileSync("chmod", ["-R", "a-w", world.folderOf(first.sessionId)]);

  const refused = await giga.failing.run("echo", "two", "--continue");
  const other = await giga.run("echo", "elsewhere");
  execFileSync("chmod", ["-R", "u+w", world.folderOf(first.sessionId)]);

  expect([refused.error.code, other.status]).toEqual(["storage_failed", "succeeded"]);
  expect((await giga.run("echo", "three", "--session", first.sessionId)).status).toBe("succeeded");
  expect((await giga.json(["session", "export", first.sessionId])).runs.map(({ prompt }) => prompt)).toEqual([
    "one",
    "three",
  ]);
});

test("stale locks block nothing: the service's own, and git's in the checkout and the worktree", async ({
  giga,
  repo,
  world,
}) => {
  const run = await giga.run("test", "@sneak echo a > a.txt");
  await giga.kill();
  writeFileSync(
    join(world.data, "service.json"),
    JSON.stringify({ url: world.model.url, pid: process.pid, version: VERSION }),
  );
  for (const folder of ["", `worktrees/${run.sessionId}/`]) repo.write(`.git/${folder}index.lock`, "");

  expect((await giga.run("test", "@sneak echo b > b.txt", "--continue")).changedFiles).toMatchObject([
    { path: "b.txt" },
  ]);
  expect((await giga.json(["apply"])).files).toHaveLength(2);
});

test("a worktree deleted by hand comes back from its checkpoint, and a moved project is named", async ({
  giga,
  repo,
  world,
}) => {
  const run = await giga.run("test", "@sneak echo a > a.txt");
  rmSync(run.workspace, { recursive: true });

  expect((await giga.json(["diff"])).files).toMatchObject([{ path: "a.txt" }]);
  expect(await giga.notices((await giga.run("test", "again", "--continue")).id)).toContain("worktree_restored");
  expect(world.worktreeOf(run).read("a.txt")).toBe("a\n");

  renameSync(repo.path, `${repo.path}-moved`);
  const lost = await giga.failing.json(["run", "hi", "--session", run.sessionId], { cwd: world.root });
  renameSync(`${repo.path}-moved`, repo.path);
  expect(lost.error.message).toContain(`${repo.path} no longer exists`);
  expect((await giga.json(["apply"])).applied).toBe(true);
});

test.for([
  ["the clock jumps back a year", { wallShift: -365 * 86_400_000 }],
  ["the machine sleeps for a day", { wallShift: 86_400_000, elapsedShift: 86_400_000 }],
] as const)("a live run goes on, and order holds, when %s", async ([, fault], { giga, world }) => {
  const service = await startFaultyService(world);
  await giga.run("echo", "older session");
  const run = await giga.detach("test", "@shell true\n@say survived");
  const request = await giga.request(run);

  await service.order(fault);
  await giga.json(["approve", request.id]);

  expect((await giga.wait(run)).text).toBe("survived");
  const newest = await giga.run("echo", "newest session");
  expect((await giga.json(["run", "more", "--continue"])).sessionId).toBe(newest.sessionId);
});

test("an agent that falls over while starting is started again; one that fails in its turn is not", async ({
  giga,
  world,
}) => {
  const flaky = `echo start >> "$HOME/starts"
    case $(grep -c . "$HOME/starts") in 1) exit 1;; 2) exec "$0" "$1" --faulty;; *) exec "$0" "$1";; esac`;
  await giga.json(["harness", "add", "flaky", "--", "/bin/sh", "-c", flaky, process.execPath, TEST_AGENT]);

  const run = await giga.failing.run("flaky", "@sneak echo once >> a.txt\n@crash");

  expect(readFileSync(join(world.home, "starts"), "utf8")).toBe("start\n".repeat(3));
  expect([run.error.code, world.worktreeOf(run).read("a.txt")]).toEqual(["agent_crashed", "once\n"]);
});

test("a stop lets a run finish first, and a crash lists what the run had written", async ({ giga }) => {
  const short = await giga.detach("test", "@stream 20 50");
  await giga.nextEvent(short, ({ type }) => type === "message.delta");
  await giga.exec(["service", "stop", "--wait", "60"]);
  expect((await giga.json(["show", short.id])).status).toBe("succeeded");

  const cut = await giga.detach("test", "@sneak echo a > a.txt\n@say begun\n@hang");
  await giga.nextEvent(cut, ({ type }) => type === "message.delta");
  await giga.kill();
  expect(await giga.json(["show", cut.id])).toMatchObject({ status: "interrupted", changedFiles: [{ path: "a.txt" }] });
});

test("a request past a limit is refused by name: the prompt, and the number of open streams", async ({ giga }) => {
  const long = await giga.failing.json(["run", "-", "--agent", "echo"], { input: "x".repeat(1_000_001) });
  expect([long.exit, long.error.message]).toEqual([2, expect.stringContaining("1000000")]);

  const api = await giga.api();
  const open = () => api.open("GET /api/stream", { query: {} });
  const streams = [];
  for (let count = 0; count < 512; count++) streams.push(await open());
  await expect(open()).rejects.toMatchObject({ code: "too_many_streams" });
  for (const stream of streams) stream.destroy();
  await expect.poll(() => open().then((stream) => stream.destroy().statusCode, String)).toBe(200);
});
