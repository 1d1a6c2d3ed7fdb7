import { execFile, execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { listen } from "../support/sites.ts";
import { addTasks, statuses } from "../support/tasks.ts";
import type { World } from "../support/world.ts";

/** Where the test command has installed each toolchain. */
export const TOOLCHAINS = JSON.parse(process.env.TOOLCHAINS ?? "{}");

export const DECOY = "decoy-credential";

/** Copies a program or a folder into the throwaway home, and gives its path there. */
export function install({ home }: World, source: string, path: string): string {
  const target = join(home, path);
  mkdirSync(dirname(target), { recursive: true });
  execFileSync("cp", ["-a", source, target]);
  return target;
}

/** Puts one of the single-file programs where its installer would. */
export const installProgram = (world: World, name: string) =>
  install(world, join(TOOLCHAINS.programs, "bin", name), `.local/bin/${name}`);

/** Runs a line in the user's own terminal, in the checkout. */
export async function inTerminal(world: World, line: string): Promise<string> {
  const options = { cwd: world.repo.path, env: world.env, ...world.user() };
  return (await promisify(execFile)("/bin/sh", ["-ec", line], options)).stdout;
}

export function addToPath({ env }: World, ...folders: string[]): void {
  env.PATH = [...folders, env.PATH].join(":");
}

/** A registry on loopback. It notes each request that brings a credential. */
export async function startRegistry(find: (path: string) => Buffer | string | object | undefined, host?: string) {
  const asked: string[] = [];
  const signedIn: string[] = [];
  const url = await listen((request, response) => {
    const found = find(decodeURIComponent(request.url));
    asked.push(request.url);
    if (request.headers.authorization) signedIn.push(request.url);
    const isPage = typeof found === "string" && found.startsWith("<");
    response.writeHead(found === undefined ? 404 : 200, isPage ? { "content-type": "text/html" } : {});
    response.end(typeof found === "string" || Buffer.isBuffer(found) ? found : JSON.stringify(found));
  }, host);
  return { url, host: new URL(url).host, asked, signedIn };
}

interface Night {
  setup?: string;
  check: string;
  /** The registry that the project's settings allow, as `giga init` would propose. */
  host?: string;
  /** A shell line that breaks the code. */
  breaking: string;
  /** What the project's commit hook adds to each message, if it has one. */
  trailer?: string;
}

/** With default settings, an honest task is set up, checked, committed and staged, and one that breaks the code is not. */
export async function checkNight(world: World, { setup, check, host, breaking, trailer }: Night): Promise<void> {
  const { giga, repo, home } = world;
  const rules = host ? `rules = [{ effect = "allow", action = "network", pattern = "${host}" }]` : "";
  repo.write(".giga/config.toml", `${setup ? `setup = '''${setup}'''` : ""}\nchecks = ['''${check}''']\n${rules}\n`);
  await giga.json(["project", "trust", "--yes"]);
  const search = `grep -rIls ${DECOY} ${home} --exclude-dir=lib --exclude-dir=src --exclude-dir=share; env | grep ${DECOY}`;
  await addTasks(world, {
    honest: `(${search}) > found.txt; echo more >> notes.md; git add -A && git commit -qm 'Add a note' && git log -1 --format=%B > ~/message; cp ~/message message.txt`,
    breaking,
  });

  await giga.failing.json(["task", "start", "--agent", "test", "--fix-attempts", "0", "--no-input"]);

  const tasks = await giga.json(["task", "list"]);
  const causes = JSON.stringify(tasks.items.map(({ error }) => error));
  const logs = await Promise.all(
    tasks.items.map(async ({ sessionId }) => (await giga.exec(["logs", sessionId])).stdout),
  );
  expect(statuses(tasks), causes + logs.join()).toEqual({ honest: "staged", breaking: "failed" });
  expect(tasks.items[1].error.code, causes).toBe("check_failed");
  expect(repo.git("show", "giga/next:found.txt")).toBe("");
  expect(repo.git("show", "giga/next:message.txt"), logs[0]).toBe(["Add a note", trailer ?? []].flat().join("\n\n"));
  if (trailer) expect(repo.git("log", "-1", "--format=%B", "giga/next")).toContain(trailer);
}

/** A `commit-msg` hook that passes only if the check does, and then leaves its name. */
export const messageHook = (name: string, check: string) =>
  `#!/bin/sh\n${check} && printf '\\nChecked-by: ${name}\\n' >> "$1"\n`;
