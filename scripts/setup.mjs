// What `npm start`, `npm test` and `npm run bench` need, done only when it is missing or out of date.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const BUILD_INPUTS = ["src", "package.json", "package-lock.json", "tsdown.config.ts", "scripts/bundled.mjs"];

/** Set-up talks on stderr, so that stdout is the command's alone. */
export function run(command, args, options = {}) {
  const { status } = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (status !== 0) process.exit(status ?? 1);
}

export function runTool(name, args, options) {
  run(join(root, "node_modules", ".bin", name), args, options);
}

function digestOf(paths) {
  const hash = createHash("sha256");
  for (const path of paths.map((relative) => join(root, relative))) {
    const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true }).sort() : [""];
    for (const name of names) {
      if (statSync(join(path, name)).isFile()) hash.update(name).update(readFileSync(join(path, name)));
    }
  }
  return hash.digest("hex");
}

function whenChanged(inputs, stampFile, work) {
  const stamp = join(root, stampFile);
  const digest = digestOf(inputs);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  work();
  writeFileSync(stamp, digest);
}

/** No dependency needs an install script, and so no compiler. */
export function installDependencies() {
  whenChanged(["package-lock.json"], "node_modules/.installed", () =>
    run("npm", [
      "ci",
      "--global=false",
      "--location=project",
      "--prefix",
      root,
      "--ignore-scripts",
      "--include=dev",
      "--no-audit",
      "--no-fund",
    ]),
  );
}

/** Two of the agents put their program in place with an install script. */
export function installAgents() {
  const cwd = join(root, "tests", "agents");
  whenChanged(["tests/agents/package-lock.json"], "tests/agents/node_modules/.installed", () => {
    // Not `npm ci`, which refuses a lock file that lacks another platform's optional binary.
    run("npm", ["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd });
    run(process.execPath, ["install.cjs"], { cwd: join(cwd, "node_modules", "@anthropic-ai", "claude-code") });
    run(process.execPath, ["postinstall.mjs"], { cwd: join(cwd, "node_modules", "opencode-ai") });
  });
}

export function buildCommand() {
  whenChanged(BUILD_INPUTS, "dist/.built", () => {
    rmSync(join(root, "dist", "chunks"), { recursive: true, force: true });
    runTool("tsdown", ["--log-level", "error"]);
  });
  whenChanged(
    ["frontend", "src/core/messages", "package-lock.json", "scripts/bundled.mjs"],
    "dist/cockpit/.built",
    () => runTool("vite", ["build", "frontend", "--logLevel", "error"]),
  );
}

/** npm prepares a package from a git URL twice, and this is the slowest step. */
export function buildTypes() {
  whenChanged(BUILD_INPUTS, "dist/.typed", () =>
    runTool("tsdown", ["--filter", "library", "--log-level", "error"], { env: { ...process.env, WITH_TYPES: "1" } }),
  );
}

function installFromDebian(name) {
  if (process.getuid() !== 0 || !existsSync("/etc/debian_version")) return false;
  return (
    spawnSync("sh", ["-c", `apt-get update -qq && apt-get install -qq -y --no-install-recommends ${name}`], {
      stdio: ["ignore", 2, 2],
    }).status === 0
  );
}

/** The browser tests use the machine's Chromium when it has one, and otherwise Playwright's own. */
export async function installBrowser() {
  const { chromium } = await import("playwright-core");
  // The headless shell draws no window of its own, which makes these tests about a fifth faster.
  const onPath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
  );
  const find = () => [process.env.CHROMIUM ?? "", ...onPath, chromium.executablePath()].find(existsSync);
  if (!find()) installFromDebian("chromium-headless-shell");
  if (!find()) runTool("playwright-core", ["install", "--no-shell", "chromium"]);
  process.env.CHROMIUM = find();
}

const PROGRAMS = join(root, "node_modules", ".cache", "programs");

/** Gives the folder in node_modules that conda-forge's packages are installed in, and installs them if need be. */
function condaPrefix(program, ...packages) {
  const prefix = join(PROGRAMS, packages[0].split("=")[0]);
  const isInstalled = () => existsSync(join(prefix, "bin", program));
  if (!isInstalled()) {
    spawnSync("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...packages], {
      stdio: ["ignore", 2, 2],
    });
  }
  if (isInstalled()) return prefix;
  throw new Error(`The full suite needs micromamba, to install \`${program}\` from conda-forge.`);
}

/** Gives a program's path: from PATH, or else from conda-forge. */
export function installFromCondaForge(program, name = program) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program));
  return onPath.find(existsSync) ?? join(condaPrefix(program, name), "bin", program);
}

/** Debian's packages for the toolchain tests, each with a file that shows that it is installed. */
const DEBIAN_TOOLCHAINS = {
  "build-essential": "/usr/bin/cc",
  cmake: "/usr/bin/cmake",
  "default-jdk-headless": "/usr/bin/javac",
  maven: "/usr/bin/mvn",
  "libmaven-compiler-plugin-java": "/usr/share/maven-repo/org/apache/maven/plugins/maven-compiler-plugin",
  "libcommons-lang3-java": "/usr/share/maven-repo/org/apache/commons/commons-lang3",
};

/** Gives where each toolchain is. The tests copy them into a throwaway home, so none may be the machine's own. */
export function installToolchains() {
  const missing = Object.keys(DEBIAN_TOOLCHAINS).filter((name) => !existsSync(DEBIAN_TOOLCHAINS[name]));
  if (missing.length > 0 && !installFromDebian(missing.join(" "))) {
    throw new Error(`The full suite needs these of Debian's packages: ${missing.join(" ")}`);
  }
  const husky = join(PROGRAMS, "husky-9.1.7.tgz");
  mkdirSync(PROGRAMS, { recursive: true });
  if (!existsSync(husky)) run("npm", ["pack", "--silent", "husky@9.1.7"], { cwd: PROGRAMS });
  return {
    husky,
    programs: condaPrefix("uv", "uv", "fnm", "lefthook", "git-lfs"),
    node: condaPrefix("pnpm", "pnpm=10"),
    python: condaPrefix("pre-commit", "pre-commit", "pip", "setuptools"),
    go: condaPrefix("go", "go-nocgo"),
    rust: condaPrefix("cargo", "rust"),
  };
}

/** macOS has its sandbox built in. */
export function installSandbox() {
  if (process.platform !== "linux" || spawnSync("bwrap", ["--version"]).status === 0) return;
  if (!installFromDebian("bubblewrap")) throw new Error("The tests need bubblewrap: `sudo apt install bubblewrap`.");
}

export function installGh() {
  if (spawnSync("gh", ["--version"]).status === 0) return;
  if (!installFromDebian("gh")) throw new Error("The full suite needs GitHub's `gh` on PATH.");
}
