import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "../../src/cli/client.ts";
import type { SessionEvent } from "../../src/contracts/events.ts";
import type { Run } from "../../src/contracts/execution.ts";
import type { InboxItem } from "../../src/contracts/permissions.ts";
import { agentEnvironment, TEST_AGENT, writeFile } from "./agents.ts";
import { startScriptedModel } from "./model/server.ts";
import { endProcess, isRunning, pidsWith } from "./processes.ts";
import { createRepository, folderAt } from "./repository.ts";

export const GIGA = join(import.meta.dirname, "..", "..", "dist", "giga.cjs");

const NOBODY = 65_534;

export interface Invocation {
  cwd?: string;
  /** Added to the world's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string | Buffer;
}

export interface Outcome {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export type World = Awaited<ReturnType<typeof createWorld>>;

function createGiga(home: { cwd: string; env: Record<string, string>; data: string; user(): object }) {
  const children = new Set<ChildProcess>();

  function start(args: string[], { cwd = home.cwd, env, input }: Invocation = {}) {
    const child = spawn(process.execPath, [GIGA, ...args], { cwd, env: { ...home.env, ...env }, ...home.user() });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.stdin.on("error", () => {}).end(input);
    children.add(child);
    const done = once(child, "close").then(([code, signal]): Outcome => {
      children.delete(child);
      return { code, signal, ...output };
    });
    return { child, output, done };
  }

  /** Commands that throw unless they end as expected, so that no failure passes unnoticed. */
  function expecting(expected: "success" | "failure") {
    async function exec(args: string[], invocation?: Invocation): Promise<Outcome> {
      const outcome = await start(args, invocation).done;
      if ((outcome.code === 0) === (expected === "success")) return outcome;
      const { code, signal, stdout, stderr } = outcome;
      throw new Error(
        `Expected ${expected} of giga ${args.join(" ")}, which ended with ${code ?? signal}:\n${stdout}${stderr}`,
      );
    }

    /** Runs a command with --json. `exit` is its exit code. */
    async function json(args: string[], invocation?: Invocation) {
      const { stdout, stderr, code } = await exec(["--json", ...args], invocation);
      if (!stdout) throw new Error(`giga ${args.join(" ")} printed no JSON and exited with ${code}: ${stderr}`);
      return Object.defineProperty(JSON.parse(stdout), "exit", { value: code });
    }

    return {
      exec,
      json,
      /** Runs to the end. The agent `test` is the ACP test agent. */
      run: (agent: string, prompt: string, ...flags: string[]): Promise<Run & { exit: number }> =>
        json(["run", prompt, "--agent", agent, ...flags]),
      wait: (run: Run): Promise<Run & { exit: number }> => json(["wait", run.id]),
    };
  }
  const succeeding = expecting("success");
  const { json } = succeeding;

  const addressFile = join(home.data, "service.json");
  /** The pid is null after a clean stop, and before the first start. */
  const address = (): { url: string; pid: number } =>
    existsSync(addressFile) ? JSON.parse(readFileSync(addressFile, "utf8")) : { url: "", pid: null };

  /** Starts the service if need be. */
  async function api() {
    const { pid } = address();
    const { token } =
      pid && isRunning(pid)
        ? { token: readFileSync(join(home.data, "token"), "utf8").trim() }
        : await json(["service", "token"], { cwd: dirname(home.data) });
    return { ...address(), token, ...createClient({ url: address().url, token }) };
  }

  async function nextEvent(run: Run, wanted: (event: SessionEvent) => boolean): Promise<SessionEvent> {
    for await (const event of (await api()).events(run.sessionId, { after: run.firstSeq - 1 })) {
      if (event.runId === run.id && wanted(event)) return event;
      if (event.runId === run.id && event.type === "run.finished")
        throw new Error(`The run ended first: ${JSON.stringify(event.data)}`);
    }
    throw new Error("The stream ended first.");
  }

  return {
    ...succeeding,
    /** The same four commands, for a step that must exit with another code than 0. */
    failing: expecting("failure"),
    /** For a command that is watched as it goes, or that may end either way. */
    start,
    api,
    nextEvent,
    detach: (agent: string, prompt: string, ...flags: string[]): Promise<Run> =>
      json(["run", prompt, "--agent", agent, "--detach", ...flags]),
    events: async (id: string): Promise<SessionEvent[]> => (await json(["logs", id])).items,
    notices: async (id: string): Promise<string[]> =>
      (await json(["logs", id])).items.flatMap((event: SessionEvent) =>
        event.type === "notice" ? event.data.code : [],
      ),
    /** The run's first approval or question that `after` has not been. */
    request: async (run: Run, ...after: InboxItem[]) =>
      (
        await nextEvent(
          run,
          ({ type, data }) => /\.requested$/.test(type) && !after.some(({ id }) => "id" in data && id === data.id),
        )
      ).data as InboxItem,
    /** Ends the service as a power cut would, or with `alone` as a crash would. */
    async kill({ alone = false, signal = "SIGKILL" } = {}) {
      const { pid } = address();
      for (const standby of alone ? [] : pidsWith(`standby ${home.data} `)) endProcess(standby);
      process.kill(pid, signal);
      while (isRunning(pid)) await sleep(10);
    },
    async close() {
      // A worker is one of these and also the service, so it must be gone before the service is looked for.
      await Promise.all([...children].map((child) => child.kill("SIGKILL") && once(child, "exit")));
      // After a kill this starts one more, which ends whatever was left behind.
      const service = address().pid && (await api().catch(() => {}));
      if (!service) return;
      await service.call("POST /api/service/stop", { body: { graceSeconds: 0 } }).catch(() => {});
      while (isRunning(service.pid)) await sleep(10);
    },
  };
}

/** A throwaway home, data folder, repository and model, with the built `giga` and the pinned agents. */
export async function createWorld() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "giga-")));
  const home = join(root, "home");
  const data = join(root, "data");
  const model = await startScriptedModel();
  const env = { ...agentEnvironment(home, model.url), GIGALOOM_DATA_DIR: data };
  const configure = (settings: string, service = "") =>
    writeFile(join(data, "config.toml"), `${settings}\n[service]\nport = 0\n${service}\n`);

  writeFile(join(home, ".gitconfig"), "[user]\n\tname = Test\n\temail = test@example.com\n");
  writeFile(join(data, "format.json"), JSON.stringify({ product: "gigaloom", version: 1 }));
  writeFile(join(data, "harnesses.json"), JSON.stringify([{ id: "test", command: [process.execPath, TEST_AGENT] }]));
  // An empty file stands in for the room that a service holds back, which every test would otherwise write.
  writeFile(join(data, "service.reserve"), "");
  configure("");
  const repo = createRepository(join(root, "repo"), env, { "notes.md": "one\ntwo\nthree\nfour\nfive\nsix\nseven\n" });
  let isOrdinary = false;
  /** Who a process is started as. An ordinary user is first given what the test has written since. */
  function user() {
    if (!isOrdinary) return {};
    spawnSync("chown", ["-R", "--from=0", `${NOBODY}:${NOBODY}`, root]);
    return { uid: NOBODY, gid: NOBODY };
  }
  const giga = createGiga({ cwd: repo.path, env, data, user });

  return {
    root,
    home,
    data,
    env,
    model,
    repo,
    giga,
    /** Writes the user's config.toml: top-level settings, then those of `[service]`. */
    configure,
    user,
    /** Where the tests run as root, `giga` runs as an ordinary user from now on. Call it before the service starts. */
    dropPrivileges() {
      isOrdinary = process.getuid() === 0;
      appendFileSync(join(home, ".gitconfig"), "[safe]\n\tdirectory = *\n");
    },
    folderOf: (sessionId: string) => join(data, "sessions", sessionId.slice(4, 6), sessionId),
    worktreeOf: (run: Run) => folderAt(run.workspace, env),
    /** Empties the agents' home of all but its settings. */
    forgetConversations() {
      for (const entry of readdirSync(home)) if (entry !== ".gitconfig") rmSync(join(home, entry), { recursive: true });
      agentEnvironment(home, model.url);
    },
    async close() {
      await giga.close();
      await model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export async function withWorld<T>(work: (world: World) => Promise<T>): Promise<T> {
  const world = await createWorld();
  try {
    return await work(world);
  } finally {
    await world.close();
  }
}
