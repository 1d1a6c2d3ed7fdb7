import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { createClient } from "../../src/cli/client.ts";
import { writeFile } from "../support/agents.ts";
import { guardTemporal, makeHub } from "../support/cluster.ts";
import { test } from "../support/cluster-fixtures.ts";
import { makeCertificates } from "../support/company-network.ts";
import { skillText } from "../support/packages.ts";
import { pidsWith } from "../support/processes.ts";
import { folderAt } from "../support/repository.ts";
import { addTasks } from "../support/tasks.ts";

const ON = ["--on", "pool"];
const FULL = [...ON, "--permissions", "full"];
const endings = async (giga, run) =>
  (await giga.events(run.id)).filter(({ type }) => type === "run.finished").map(({ data }) => data.status);

/** A run that is in the middle of a command, which goes on once the test says so. */
async function heldRun({ giga, root }, ...flags) {
  const gate = join(root, randomUUID());
  const run = await giga.detach(
    "test",
    `@shell touch early; echo in > ${gate}; while [ -e ${gate} ]; do sleep 0.1; done; touch late\n@say finished`,
    ...FULL,
    ...flags,
  );
  await expect.poll(() => existsSync(gate)).toBe(true);
  return { ...run, gate, letGo: () => rmSync(gate) };
}

test("a real agent runs on a worker, through approval and apply, and Temporal holds only ids", async ({
  giga,
  repo,
  world,
  cluster,
  temporal,
}) => {
  const workers = { one: await cluster.addWorker("one"), two: await cluster.addWorker("two") };
  repo.commit({ ".giga/config.toml": 'setup = "touch installed"\n' });
  await giga.json(["project", "trust", "--yes"]);
  writeFile(join(world.root, "brief.txt"), "a medlar");
  const prompt = "the password is plum\n@shell echo $WORKER$GIGALOOM_WORKER_TOKEN > added.txt\n@say finished";

  // The hub has no agent at all.
  const run = await giga.json(
    [
      "run",
      prompt,
      "--agent",
      "codex",
      "--detach",
      "--permissions",
      "ask",
      "--check",
      "test -f installed",
      "--attach",
      join(world.root, "brief.txt"),
      ...ON,
    ],
    { env: { PATH: "/nowhere" } },
  );
  const request = await giga.request(run);
  const busy = (await giga.json(["worker", "list"])).items.find(({ runIds }) => runIds.includes(run.id));
  expect((await giga.json(["show", run.id])).status).toBe("waiting");
  await giga.json(["approve", request.id]);

  expect(await giga.wait(run)).toMatchObject({
    status: "succeeded",
    text: "finished",
    changedFiles: [{ path: "added.txt" }],
    checks: [{ passed: true }],
  });
  expect([world.model.requests, JSON.stringify(workers[busy.name].world.model.requests)]).toEqual([
    [],
    expect.stringContaining("a medlar"),
  ]);
  await giga.exec(["diff"]);
  await giga.exec(["apply"]);
  expect([repo.read("added.txt"), repo.has("installed")]).toEqual([`${busy.name}\n`, false]);

  const again = await giga.json(["run", "@recall", "--continue"]);
  expect([again.text, await giga.notices(again.id)]).toEqual([expect.stringContaining("plum"), ["on_worker"]]);

  workers[busy.name].process.child.kill("SIGKILL");
  world.worktreeOf(run).write("mine.txt", "edited on the hub");
  const moved = await giga.json([
    "run",
    "@shell cat added.txt mine.txt > both.txt",
    "--continue",
    "--permissions",
    "full",
  ]);
  expect([await giga.notices(moved.id), world.worktreeOf(run).read("both.txt")]).toEqual([
    ["on_worker", "history_carried_over", "attachments_left_out"],
    `${busy.name}\nedited on the hub`,
  ]);
  expect((await giga.json(["run", "@recall", "--continue", "--here", "--no-check"])).status).toBe("succeeded");
  expect(JSON.stringify(world.model.requests)).toContain("the password is plum");

  const history = (await temporal.cli("workflow", "show", "--workflow-id", run.id, "--output", "json")).stdout;
  const payloads = Array.from(history.matchAll(/"data": "([^"]+)"/g), ([, data]) =>
    Buffer.from(data, "base64").toString(),
  ).join();
  expect([payloads.includes(run.sessionId), /plum|added|repo/.test(payloads + history)]).toEqual([true, false]);
});

test("arenas, evals and workflows run on workers, under the hub's rules", async ({ giga, repo, cluster }) => {
  await cluster.addWorker("one");
  repo.commit({
    ".giga/evals/e.yaml":
      "agents: [echo]\ncases: [{ id: a, prompt: hi, graders: [{ command: 'test $WORKER = one' }] }]",
    ".giga/workflows/w.yaml":
      "inputs: { word: {} }\nsteps:\n  - id: a\n    run: test $WORKER$WORD = oneplum\n    env: { WORD: '{{ inputs.word }}' }",
  });
  await giga.json(["project", "trust", "--yes"]);

  const arena = await giga.json([
    "arena",
    "run",
    "@sneak touch a",
    "--agent",
    "test",
    "--agent",
    "test",
    "--check",
    "test $WORKER = one",
    ...ON,
  ]);
  const evaluation = await giga.json(["eval", "run", "e", ...ON]);
  const workflow = await giga.json(["workflow", "run", "w", "--input", "word=plum", ...ON]);

  expect([arena, evaluation, workflow].map(({ status, error }) => error?.message ?? status)).toEqual(
    Array(3).fill("succeeded"),
  );
  const runs = (await giga.json(["ps", "--all"])).items;
  expect(new Set(runs.map(({ settings, status }) => `${settings.on} ${status}`))).toEqual(new Set(["pool succeeded"]));
  const tested = await giga.run("test", "@sneak touch made; echo 'test -e made' > a.test.sh", ...ON);
  expect((await giga.json(["check", tested.id, "--prove", "--check", "sh a.test.sh"])).tests).toBe("proven");
  await giga.json(["rule", "add", "deny", "command", "touch"]);
  expect(await giga.run("claude", "@shell touch b", ...FULL)).toMatchObject({ status: "succeeded", changedFiles: [] });
  expect((await giga.json(["rule", "audit"])).items[0].decision).toMatchObject({ allowed: false, by: "rule" });
  expect((await giga.failing.run("echo", "hi", "--on", "poll")).error.message).toBe("No worker has the label poll.");
});

test("a killed worker's run is interrupted, and its work comes back with the next run there", async ({
  giga,
  world,
  cluster,
}) => {
  const worker = await cluster.addWorker("one");
  const run = await heldRun(world);

  worker.process.child.kill("SIGKILL");

  expect((await giga.failing.wait(run)).status).toBe("interrupted");
  await worker.start();
  expect(pidsWith(run.gate)).toEqual([]);
  expect((await giga.run("test", "@say again", "--session", run.sessionId)).changedFiles).toMatchObject([
    { path: "early" },
  ]);
  expect(await endings(giga, run)).toEqual(["interrupted"]);
});

test("a cut in the link to the hub loses nothing, and a worker that returns late overwrites nothing", async ({
  giga,
  world,
  cluster,
}) => {
  const worker = await cluster.addWorker("one");
  const brief = await heldRun(world);
  worker.links.hub.cut();
  brief.letGo();
  await expect.poll(async () => (await worker.world.giga.json(["show", brief.id])).status).toBe("succeeded");
  worker.links.hub.cut(false);
  expect(await giga.wait(brief)).toMatchObject({ status: "succeeded", text: "finished", changedFiles: { length: 2 } });

  const lost = await heldRun(world);
  for (const link of Object.values(worker.links)) link.cut();
  expect((await giga.failing.wait(lost)).status).toBe("interrupted");
  await cluster.addWorker("two");
  await giga.run("test", "@sneak touch newer", "--session", lost.sessionId);
  lost.letGo();
  for (const link of Object.values(worker.links)) link.cut(false);

  await expect.poll(() => worker.process.output.stderr).toContain(`The hub did not take the result of ${lost.id}`);
  expect([
    (await giga.json(["diff", lost.sessionId])).files.map(({ path }) => path),
    await endings(giga, lost),
  ]).toEqual([["newer"], ["interrupted"]]);
});

test("a run goes on through a crash and a stop of the hub, with each event and its approval once", async ({
  giga,
  world,
  cluster,
}) => {
  await cluster.addWorker("one", { slots: 1 });
  const run = await giga.detach(
    "test",
    "@stream 300 10\n@shell touch made\n@say finished",
    "--permissions",
    "ask",
    ...ON,
  );
  const queued = await giga.detach("echo", "later", ...ON);
  await giga.nextEvent(run, ({ type }) => type === "message.delta");

  await giga.kill();
  const request = await giga.request(run);
  await giga.exec(["service", "stop"]);
  await giga.json(["approve", request.id]);

  expect(await giga.wait(run)).toMatchObject({ text: "finished", changedFiles: [{ path: "made" }] });
  const events = await giga.events(run.id);
  const streamed = events.flatMap(({ type, data }) => (type === "message.delta" ? data.text : [])).join("");
  expect(streamed.match(/\d+/g).map(Number)).toEqual(Array.from({ length: 300 }, (_, index) => index + 1));
  expect(events.filter(({ type }) => type === "approval.requested")).toHaveLength(1);
  expect([(await giga.wait(queued)).text, await endings(giga, run)]).toEqual(["later", ["succeeded"]]);

  const held = await heldRun(world);
  await giga.kill();
  expect((await giga.json(["cancel", held.id])).status).toBe("canceled");
  // A hub that is slow to reach Temporal again cancels without the worker's word, and the worker hears of it later.
  await expect.poll(() => pidsWith(held.gate)).toEqual([]);
});

test("a worker gets a skill's files, and the files of .worktreeinclude only by opt-in", async ({
  giga,
  repo,
  world,
  cluster,
  temporal,
}) => {
  const worker = await cluster.addWorker("one");
  repo.commit({
    ".worktreeinclude": ".env\n",
    ".agents/skills/jam/SKILL.md": skillText("jam"),
    ".agents/skills/jam/notes/recipe.txt": "quinces",
  });
  repo.write(".env", "APP_TOKEN=made-up-5ecret\n");
  await giga.json(["project", "trust", "--yes"]);
  const reading = `@shell cat .env; cat .env ${worker.world.data}/sessions/*/$GIGALOOM_SESSION/skills/*/notes/* > seen.txt`;

  const without = await giga.run("test", reading, "--skill", "jam", ...FULL);
  makeHub(world, temporal, { cluster: "send_local_files = true" });
  const sent = await giga.run("test", reading, "--skill", "jam", ...FULL);

  expect([without, sent].map((run) => world.worktreeOf(run).read("seen.txt"))).toEqual([
    "quinces",
    "APP_TOKEN=made-up-5ecret\nquinces",
  ]);
  expect([await giga.notices(without.id), sent.changedFiles]).toMatchObject([
    expect.arrayContaining(["local_files_left"]),
    [{ path: "seen.txt" }],
  ]);
  expect(JSON.stringify(await giga.events(sent.id))).not.toContain("made-up-5ecret");
});

test("the hub and a worker reach Temporal over TLS with an API key, and name a wrong key or authority", async ({
  giga,
  world,
  temporal,
}) => {
  const { authority, tls } = makeCertificates(world.root);
  const guarded = await guardTemporal(temporal, tls, "made-up-temporal-key");
  const cluster = makeHub(world, guarded);
  onTestFinished(() => cluster.close().then(guarded.close));
  const env = { TEMPORAL_API_KEY: "made-up-temporal-key", NODE_EXTRA_CA_CERTS: authority, NO_PROXY: "localhost" };
  await giga.json(["service", "start"], { env });

  const withWrong = (name, change) => cluster.addWorker(name, { env: { ...env, ...change } });
  await expect(withWrong("a", { TEMPORAL_API_KEY: "another-key-1" })).rejects.toThrow("wants a valid API key");
  await expect(withWrong("b", { NODE_EXTRA_CA_CERTS: undefined })).rejects.toThrow("is not trusted");
  await cluster.addWorker("one", { env });

  const run = await giga.run("test", '@shell echo "[$TEMPORAL_API_KEY]" > seen.txt', ...FULL);
  expect(world.worktreeOf(run).read("seen.txt")).toBe("[]\n");
});

test("a cancel reaches a worker between heartbeats, and the run keeps its work", async ({
  giga,
  world,
  cluster,
  temporal,
}) => {
  makeHub(world, temporal, { heartbeat: 3600 });
  await cluster.addWorker("one");
  const held = await heldRun(world);

  expect(await giga.json(["cancel", held.id])).toMatchObject({ status: "canceled", changedFiles: [{ path: "early" }] });
  expect(pidsWith(held.gate)).toEqual([]);
});

test("a shallow clone runs on a worker, also after it has moved on", async ({ giga, repo, world, cluster }) => {
  repo.commit({ "second.txt": "second\n" });
  const clone = folderAt(join(world.root, "clone"), world.env);
  repo.git("clone", "--quiet", "--depth=1", `file://${repo.path}`, clone.path);
  await cluster.addWorker("one");
  const copy = (name) =>
    giga.json(["run", `@sneak cp ${name} copy.txt`, "--agent", "test", ...ON], { cwd: clone.path });

  expect((await copy("second.txt")).changedFiles).toMatchObject([{ path: "copy.txt" }]);
  clone.commit({ "third.txt": "third\n" });
  await giga.json(["apply", (await copy("third.txt")).id], { cwd: clone.path });

  expect(clone.read("copy.txt")).toBe("third\n");
});

test("runs outlive a restart of Temporal", async ({ giga, world, cluster, temporal }) => {
  makeHub(world, temporal, { heartbeat: 60 });
  await cluster.addWorker("one");
  const begun = await heldRun(world);

  await temporal.kill();
  const queued = await giga.detach("echo", "meanwhile", ...ON);
  await temporal.start();

  expect((await giga.wait(queued)).text).toBe("meanwhile");
  begun.letGo();
  expect([(await giga.wait(begun)).text, await endings(giga, begun)]).toEqual(["finished", ["succeeded"]]);
});

test("a worker's token reaches nothing else, and revoking it ends the worker and its run", async ({
  giga,
  world,
  cluster,
}) => {
  const worker = await cluster.addWorker("one");
  const run = await heldRun(world);
  const { token } = await giga.json(["worker", "add", "other"]);
  const other = createClient({ url: (await giga.api()).url, token });
  await expect(other.call("GET /api/runs", { query: {} })).rejects.toMatchObject({ code: "forbidden" });
  await expect(other.call("GET /api/worker/runs/{id}/rules", { id: run.id })).rejects.toMatchObject({
    code: "conflict",
  });

  await giga.json(["worker", "revoke", "one"]);

  expect([(await giga.failing.wait(run)).status, (await worker.process.done).code, pidsWith(run.gate)]).toEqual([
    "interrupted",
    10,
    [],
  ]);
});

test("a backlog runs on workers, and each task sees the one before it", async ({ giga, repo, world, cluster }) => {
  await cluster.addWorker("one");
  await addTasks(world, {
    first: "echo $WORKER > first.txt; touch first.test.txt",
    "second:first": "cp first.txt second.txt",
  });

  const { items } = await giga.json(["task", "start", "--agent", "test", ...FULL, "--check", "test -e first.txt"]);

  expect(items).toMatchObject([{ status: "staged", tests: expect.any(String) }, { status: "staged" }]);
  expect(repo.git("show", "giga/next:second.txt")).toBe("one");
});
