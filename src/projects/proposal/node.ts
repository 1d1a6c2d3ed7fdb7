import * as z from "zod";
import { parseJson } from "../../core/json-codec.ts";
import { type Folder, type Proposal, words } from "./folder.ts";

interface Manager {
  name: string;
  locks: string[];
  /** Installs just what the lock file says. */
  locked: string;
  unlocked: string;
  /** Runs the tests of each package of a workspace. */
  testAll?: string;
}

const NPM: Manager = {
  name: "npm",
  locks: ["package-lock.json", "npm-shrinkwrap.json"],
  locked: "ci",
  unlocked: "install --no-package-lock",
  testAll: "test --workspaces --if-present",
};
const FROZEN = "install --frozen-lockfile";
const MANAGERS: Manager[] = [
  { name: "pnpm", locks: ["pnpm-lock.yaml"], locked: FROZEN, unlocked: "install --no-lockfile", testAll: "-r test" },
  { name: "yarn", locks: ["yarn.lock"], locked: FROZEN, unlocked: "install --no-lockfile" },
  { name: "bun", locks: ["bun.lock", "bun.lockb"], locked: FROZEN, unlocked: "install --no-save" },
  NPM,
];
const MODERN_YARN = { locked: "install --immutable", unlocked: "install", testAll: "workspaces foreach -A run test" };

const PackageJson = z.looseObject({
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
  packageManager: z.string().catch(""),
});
type PackageJson = z.infer<typeof PackageJson>;
type Scripts = PackageJson["scripts"];

const TYPE_CHECKS = ["typecheck", "type-check", "check-types", "check:types", "test:types"];
const TESTS = ["test", "test:ci", "test:run", "test:unit"];
const NEVER_ENDS = /--watch(All)?(?![\w=-])|\bvitest (watch|dev)\b|\bcypress open\b/;
const IS_NO_CHECK = /no test specified|^\s*(echo\b[^&|;]*|true|exit 0)\s*$/;
const REWRITES = /--(fix|write)\b/;
/** These watch unless they are told not to. */
const ONCE_FLAGS: [runner: RegExp, flags: string][] = [
  [/\b(react-scripts|craco|react-app-rewired) test[^&|;]*$/, "--watchAll=false"],
  [/\bng test[^&|;]*$/, "--watch=false"],
];
/** These servers take their port from a flag. The others read PORT. */
const PORT_FLAGS: [server: RegExp, flags: string][] = [
  [/\b(vite|vinxi)\b/, "--port $PORT --strictPort"],
  [/\b(astro|ng serve|webpack(-dev-server| serve)|docusaurus|react-router dev|vitepress)\b/, "--port $PORT"],
];
const TEST_FILE = /(^(test|tests|spec)\/.*|\.(test|spec)|^test)\.[cm]?[jt]sx?$/;
const MAX_READ_TESTS = 20;

function managerOf(folder: Folder, { packageManager }: PackageJson): Manager {
  const manager =
    MANAGERS.find(({ name }) => packageManager.startsWith(`${name}@`)) ??
    MANAGERS.find(({ locks }) => locks.some(folder.isTracked)) ??
    MANAGERS.find(({ name, locks }) => [...locks, `${name}-workspace.yaml`].some(folder.has)) ??
    NPM;
  const isModern = /^yarn@(?!1\.)/.test(packageManager) || /^__metadata:/m.test(folder.read("yarn.lock"));
  return manager.name === "yarn" && isModern ? { ...manager, ...MODERN_YARN } : manager;
}

function commandOf({ name: manager }: Manager, scripts: Scripts, name: string, known: [RegExp, string][]): string {
  const [, flags] = known.find(([program]) => program.test(scripts[name] ?? "")) ?? [];
  // Bun's `test` is its own runner, and npm keeps a flag for itself unless it follows two dashes.
  return words(
    manager,
    (name !== "test" || manager === "bun") && "run",
    name,
    flags && manager === "npm" && "--",
    flags,
  );
}

/** Whether the tests load what only a build makes, which a new worktree lacks. */
function testsNeedBuild(folder: Folder, test: string): boolean {
  const tests = folder.files.filter((path) => TEST_FILE.test(path)).slice(0, MAX_READ_TESTS);
  const text = [test, ...tests.map(folder.read)].join("\n");
  const loaded = Array.from(text.matchAll(/(?:^|\s|["'](?:\.\.?\/)+)(dist|build|lib|out)[/"']/g), ([, name]) => name);
  return [...new Set(loaded)].some((name) => !folder.files.some((path) => `/${path}`.includes(`/${name}/`)));
}

function scriptsToCheck(folder: Folder, scripts: Scripts): string[] {
  const isUsable = (name: string): boolean =>
    !IS_NO_CHECK.test(scripts[name] || "true") && !NEVER_ENDS.test(scripts[name] ?? "");
  const lint = isUsable("lint") && !REWRITES.test(scripts.lint ?? "") && "lint";
  const types = TYPE_CHECKS.find(isUsable);
  const test = TESTS.find(isUsable);
  const testLine = test ? words(scripts[`pre${test}`], scripts[test], scripts[`post${test}`]) : "";
  const build = isUsable("build") && (test ? testsNeedBuild(folder, testLine) : !types) && "build";
  const isRunByTest = (name: string): boolean => testLine.split(/[\s;&]+/).includes(name);
  return [...[build, lint, types].flatMap((name) => (name && !isRunByTest(name) ? name : [])), ...(test ? [test] : [])];
}

function hostsOf(folder: Folder, { name }: Manager): string[] {
  const settings = `${folder.read(".npmrc")}\n${folder.read(".yarnrc.yml")}`;
  const named = /^\s*(?:(?:@\S+:)?registry\s*=|npmRegistryServer:)\s*"?https?:\/\/([\w.:-]+)(?:[/"\s]|$)/gm;
  const own = Array.from(settings.matchAll(named), ([, host = ""]) => host);
  return ["registry.npmjs.org", ...(name === "yarn" ? ["registry.yarnpkg.com"] : []), ...own];
}

export function proposeForNode(folder: Folder): Proposal | undefined {
  const manifest = PackageJson.safeParse(parseJson(folder.read("package.json"))).data;
  if (!manifest) return undefined;
  const { scripts } = manifest;
  const manager = managerOf(folder, manifest);
  const isWorkspace = "workspaces" in manifest || /^packages:/m.test(folder.read("pnpm-workspace.yaml"));
  const isLocked = manager.locks.some(folder.isTracked);
  const needsInstall = isLocked || isWorkspace || Object.keys(manifest).some((key) => /dependencies$/i.test(key));
  const names = scriptsToCheck(folder, scripts);
  const testAll = isWorkspace && !names.some((name) => TESTS.includes(name)) && manager.testAll;
  const server = ["dev", "start", "serve"].find((name) => scripts[name]);
  return {
    setup: needsInstall ? words(manager.name, isLocked ? manager.locked : manager.unlocked) : undefined,
    checks: [
      ...names.map((name) => commandOf(manager, scripts, name, ONCE_FLAGS)),
      ...(testAll ? [words(manager.name, testAll)] : []),
    ],
    preview: server && commandOf(manager, scripts, server, PORT_FLAGS),
    hosts: hostsOf(folder, manager),
  };
}
