import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { MADE_UP_KEY, REAL_AGENTS, TEST_AGENT } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { isRunning, longCommand, pidsWith } from "../support/processes.ts";

const addAgent = (giga, id, ...flags) =>
  giga.json(["harness", "add", id, "--", process.execPath, TEST_AGENT, ...flags]);
const deltasOf = (events) => events.map(({ type, data }) => (type === "message.delta" ? data.text : "")).join("");

test("a failing check goes back to the agent, as often as allowed", async ({ giga }) => {
  const passesThirdTime = "echo x >> $HOME/tries; echo too few; test $(wc -l < $HOME/tries) -ge 3";

  const failed = await giga.failing.run("test", "hi", "--check", passesThirdTime, "--check", "true");
  const fixed = await giga.run("test", "hi", "--continue", "--fix-attempts", "5");

  expect([failed.exit, failed.status]).toEqual([1, "failed"]);
  expect(failed.checks).toMatchObject([{ passed: false, exitCode: 1 }, { passed: true }]);
  expect([fixed.exit, await giga.notices(fixed.id)]).toEqual([0, ["fix_attempt"]]);
  expect((await giga.run("test", "@recall", "--continue")).text).toContain(
    "exited with 1. Its output ends:\\n\\n> too few",
  );
  expect((await giga.failing.run("test", "hi", "--check", "false", "--fix-attempts", "2")).exit).toBe(1);
});

test("a session's runs go in order, and a queued one can be steered or canceled", async ({ giga }) => {
  const first = await giga.detach("test", "@shell true");
  const second = await giga.detach("test", "@say second", "--continue");
  const third = await giga.detach("test", "@say third", "--continue");
  const request = await giga.request(first);

  expect((await giga.json(["show", second.id])).status).toBe("queued");
  await giga.json(["steer", second.id, "@say , amended"]);
  expect((await giga.json(["cancel", third.id])).status).toBe("canceled");
  expect((await giga.run("echo", "another session")).status).toBe("succeeded");
  await giga.json(["approve", request.id]);

  expect((await giga.wait(second)).text).toBe("second, amended");
  expect((await giga.json(["retry", third.id])).text).toBe("third");
});

test("the same request twice is one run, and another under that key is refused", async ({ giga }) => {
  const send = (prompt) => giga.run("echo", prompt, "--idempotency-key", "ключ 1");

  const [a, b] = await Promise.all([send("hi"), send("hi")]);
  await giga.kill();

  expect([b.id, (await send("hi")).id]).toEqual([a.id, a.id]);
  expect((await giga.failing.run("echo", "other", "--idempotency-key", "ключ 1")).exit).toBe(50);
  expect((await giga.json(["ps", "--all"])).items).toHaveLength(1);
});

test("text that arrives a byte at a time is intact, from an agent and from a check", async ({ giga }) => {
  const text = "Привет台🙂";
  const bytes = [...Buffer.from(text)].map((byte) => `printf '\\${byte.toString(8)}'; sleep 0.01`).join("; ");

  const run = await giga.run("test", `@bytes ${text}`, "--check", bytes);

  const events = await giga.events(run.id);
  expect([run.text, deltasOf(events)]).toEqual([text, text]);
  expect(events.map(({ type, data }) => (type === "check.output" ? data.text : "")).join("")).toBe(text);
});

test("a secret split across chunks is stored nowhere, and files keep it", async ({ giga, world }) => {
  const pieces = JSON.stringify(["key ", MADE_UP_KEY.slice(0, 5), MADE_UP_KEY.slice(5), " end"]);

  const run = await giga.run("test", `@pieces ${pieces}\n@sneak echo $GEMINI_API_KEY > key.txt`);

  expect(run.text).toBe("key [redacted] end");
  for (const log of ["events.jsonl", "raw.jsonl"])
    expect(readFileSync(join(world.folderOf(run.sessionId), log), "utf8")).not.toContain(MADE_UP_KEY);
  expect((await giga.exec(["diff"])).stdout).toContain(MADE_UP_KEY);
});

test("a run gets its caller's environment, and no earlier caller's", async ({ giga }) => {
  const show = ["run", '@sneak echo "[$COLOUR]" >> seen.txt', "--agent", "test"];

  const { workspace } = await giga.json(show, { env: { COLOUR: "red" } });
  await giga.json([...show, "--continue"]);

  expect(readFileSync(join(workspace, "seen.txt"), "utf8")).toBe("[red]\n[]\n");
});

test("an agent that crashes is named with its last words, and its work and history are kept", async ({ giga }) => {
  const crashed = await giga.failing.run("test", "the password is plum\n@sneak echo x > kept.txt\n@crash");

  expect([crashed.exit, crashed.error?.code]).toEqual([30, "agent_crashed"]);
  expect(crashed.error?.message).toContain("the agent fell over");
  expect(crashed.changedFiles).toMatchObject([{ path: "kept.txt" }]);
  const next = await giga.run("test", "go on", "--continue");
  expect(await giga.notices(next.id)).toEqual(["history_carried_over"]);
  expect((await giga.run("test", "@recall", "--continue")).text).toContain("plum");
});

test("garbage and unknown messages are kept in the raw log and do no harm", async ({ giga }) => {
  const run = await giga.run("test", "@garbage\n@say still here");

  expect(run).toMatchObject({ status: "succeeded", text: "still here" });
  expect((await giga.exec(["logs", "--raw"])).stdout).toMatch(/not json[\s\S]*future\/notification/);
});

test("an agent that hangs, at start or in a turn, is ended and named", async ({ giga, world }) => {
  world.configure("", "start_seconds = 1\nsilence_seconds = 1");
  await addAgent(giga, "mute", "--mute", world.root);
  const mute = await giga.failing.run("mute", "hi");
  await giga.exec(["service", "stop"]);
  world.configure("", "silence_seconds = 1");
  await addAgent(giga, "slow", world.root);
  const silent = await giga.failing.run("slow", "@hang");

  for (const run of [mute, silent]) expect([run.exit, run.error?.code]).toEqual([30, "agent_unresponsive"]);
  expect([mute, silent].map(({ error }) => error?.message)).toEqual([
    expect.stringContaining("did not answer"),
    expect.stringContaining("sent nothing"),
  ]);
  expect([...pidsWith(`--mute ${world.root}`), ...pidsWith(`.mjs ${world.root}`)]).toEqual([]);
});

test("cancel ends an agent that ignores it, and the daemon that it left", async ({ giga, world }) => {
  await addAgent(giga, "stubborn", "--stubborn", world.root);
  const pidFile = join(world.root, "daemon.pid");
  const run = await giga.detach("stubborn", `@orphan ${pidFile}\n@say ready\n@hang`);
  await giga.nextEvent(run, ({ type }) => type === "message.delta");

  expect((await giga.json(["cancel"])).status).toBe("canceled");

  expect(isRunning(Number(readFileSync(pidFile, "utf8")))).toBe(false);
  expect(pidsWith(`--stubborn ${world.root}`)).toEqual([]);
});

test("a timeout cancels the run, and ends a check that is still going", async ({ giga }) => {
  const { command, marker } = longCommand();

  const run = await giga.failing.run("echo", "hi", "--check", command, "--timeout", "2");

  expect([run.exit, run.status, run.error?.code]).toEqual([40, "canceled", "timed_out"]);
  expect(pidsWith(marker)).toEqual([]);
});

test("what an agent changes unasked in read mode is put back, and saved", async ({ giga, repo, world }) => {
  const run = await giga.failing.run("test", "@sneak echo x > a.txt; rm notes.md", "--mode", "read");

  expect([run.exit, run.error?.code]).toEqual([20, "read_only_violated"]);
  expect(world.worktreeOf(run).git("status", "--porcelain")).toBe("");
  expect(repo.git("show", `${/refs\/\S+\w/.exec(run.error?.remedy ?? "")}:a.txt`)).toBe("x");
});

test("a missing or signed-out agent gives its exit code and the remedy", async ({ giga, world }) => {
  await addAgent(giga, "out", "--signed-out");
  const signedOut = await giga.failing.run("out", "hi");
  expect([signedOut.exit, signedOut.error?.code]).toEqual([10, "agent_signed_out"]);

  for (const agent of REAL_AGENTS) {
    const missing = await giga.failing.json(["run", "hi", "--agent", agent], { env: { PATH: world.root } });
    expect([missing.exit, missing.error.code]).toEqual([30, "agent_not_installed"]);
    expect(missing.error.remedy).toContain("npm install");
  }
  await giga.json(["harness", "remove", "out"]);
  await giga.json(["harness", "remove", "test"]);
  expect((await giga.failing.json(["run", "hi"], { env: { PATH: world.root } })).error.remedy).toContain("giga demo");
});

test("the real agents are known to be signed out before any prompt is sent", async ({ giga, world }) => {
  const codexConfig = join(world.home, ".codex", "config.toml");
  writeFileSync(codexConfig, readFileSync(codexConfig, "utf8").replace(/env_key.*/, "requires_openai_auth = true"));
  const env = { ANTHROPIC_API_KEY: undefined, GEMINI_API_KEY: undefined, SCRIPTED_API_KEY: undefined };

  for (const agent of ["codex", "claude", "gemini"]) {
    const run = await giga.failing.json(["run", "hi", "--agent", agent], { env });
    expect([agent, run.exit, run.error.code]).toEqual([agent, 10, "agent_signed_out"]);
  }
});

test("a setting that the agent cannot honour is refused before the run", async ({ giga }) => {
  expect((await giga.failing.run("echo", "hi", "--effort", "high")).error?.code).toBe("unsupported_setting");
  await giga.json(["rule", "add", "deny", "network"]);
  const refused = await giga.failing.run("codex", "hi");

  expect([refused.exit, refused.error?.code]).toEqual([20, "rule_not_enforceable"]);
  expect((await giga.json(["ps", "--all"])).items).toEqual([]);
});

test("a steer that the agent answered is not sent again after a stop", async ({ giga }) => {
  const run = await giga.detach("test", "@say working\n@hang");
  await giga.nextEvent(run, ({ type }) => type === "message.delta");
  await giga.json(["steer", run.id, "prefer medlars\n@say noted\n@hang"]);
  // Its last letters are held back if the run's random token begins with them.
  await giga.nextEvent(run, ({ type, data }) => type === "message.delta" && data.text.startsWith("n"));
  await giga.json(["cancel", run.id]);

  const next = await giga.run("test", "go on", "--continue");

  expect((await giga.run("test", "@recall", "--continue")).text.match(/medlars/g)).toHaveLength(1);
  expect(await giga.notices(next.id)).not.toContain("remarks_repeated");
});
