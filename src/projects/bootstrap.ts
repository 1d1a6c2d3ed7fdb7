import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { GigaError } from "../core/errors.ts";
import { readTextIfPresent, readUsersText } from "../core/files.ts";
import { parseJson } from "../core/json-codec.ts";
import { openJsonStore } from "../core/json-store.ts";
import { say } from "../core/messages/say.ts";
import { isInside, resolveLinks } from "../core/paths.ts";
import { sha256 } from "../core/security.ts";
import { PROJECT_CONFIG_FILE } from "./config.ts";
import { sandboxProposal } from "./registry-rules.ts";
import type { Trust } from "./trust.ts";

export const InitPlan = z.object({
  path: z.string(),
  content: z.string().describe("What would be written, or what is there"),
  exists: z.boolean(),
  digest: z.string(),
});
export type InitPlan = z.infer<typeof InitPlan>;

interface Proposal {
  setup?: string | undefined;
  checks: string[];
  preview?: string | undefined;
}

const NODE_INSTALLERS = [
  ["pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"],
  ["yarn.lock", "yarn", "yarn install --frozen-lockfile"],
  ["bun.lock", "bun", "bun install --frozen-lockfile"],
  ["package-lock.json", "npm", "npm ci"],
  ["package.json", "npm", "npm install --no-package-lock"],
] as const;

const PackageJson = z.object({ scripts: z.record(z.string(), z.string()).default({}) });

// These servers take their port from a flag. The others read PORT.
const PORT_FLAGS: [server: RegExp, flags: string][] = [
  [/\b(vite|vinxi)\b/, "--port $PORT --strictPort"],
  [/\b(astro|ng serve|webpack(-dev-server| serve)|docusaurus|react-router dev|vitepress)\b/, "--port $PORT"],
];

function previewScript(manager: string, scripts: Record<string, string>): string | undefined {
  const name = ["dev", "start", "serve"].find((known) => scripts[known]);
  if (!name) return undefined;
  const [, flags] = PORT_FLAGS.find(([server]) => server.test(scripts[name] ?? "")) ?? [];
  // npm keeps a flag for itself unless it follows two dashes.
  return [manager, "run", name, flags && manager === "npm" && "--", flags].filter(Boolean).join(" ");
}

function propose(root: string): Proposal[] {
  const has = (name: string): boolean => existsSync(join(root, name));
  const read = (name: string): string => readTextIfPresent(join(root, name)) ?? "";
  const found: Proposal[] = [];
  const [, manager, install] = NODE_INSTALLERS.find(([file]) => has(file)) ?? [];
  if (manager && has("package.json")) {
    const { scripts = {} } = PackageJson.safeParse(parseJson(read("package.json"))).data ?? {};
    const names = ["lint", "typecheck", "test"].filter(
      (name) => scripts[name] && !scripts[name].includes("no test specified"),
    );
    const setup = /"(devD|d)ependencies"/.test(read("package.json")) ? install : undefined;
    found.push({
      setup,
      preview: previewScript(manager, scripts),
      checks: names.map((name) =>
        name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`,
      ),
    });
  }
  if (
    ["pytest.ini", "conftest.py", "tests/conftest.py"].some(has) ||
    ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt"].some((name) => /pytest/.test(read(name)))
  ) {
    if (has("uv.lock")) {
      found.push({ setup: "uv sync --frozen", checks: ["uv run pytest"] });
    } else {
      found.push(
        has("poetry.lock") ? { setup: "poetry install", checks: ["poetry run pytest"] } : { checks: ["pytest"] },
      );
    }
  }
  if (has("manage.py")) {
    found.push({ checks: [], preview: `${has("uv.lock") ? "uv run" : "python3"} manage.py runserver $PORT` });
  }
  if (has("bin/rails")) found.push({ checks: [], preview: "bin/rails server -p $PORT" });
  if (has("Cargo.toml")) found.push({ checks: ["cargo test"] });
  if (has("go.mod")) found.push({ checks: ["go vet ./...", "go test ./..."] });
  const target = /^(test|check)\s*:(?!=)/m.exec(read("Makefile"))?.[1];
  if (target && found.every(({ checks }) => checks.length === 0)) found.push({ checks: [`make ${target}`] });
  return found;
}

const SPARES = `# Worktrees to keep set up ahead of time, so that a new session starts at once. Each takes disk space.
spare_worktrees = 1`;

function render(proposals: Proposal[]): string {
  const setup = proposals.flatMap((proposal) => proposal.setup ?? []).join(" && ");
  const checks = proposals.flatMap((proposal) => proposal.checks).map((check) => JSON.stringify(check));
  const preview = proposals.find((proposal) => proposal.preview)?.preview;
  const previewLines = `\n# Serves the app on $PORT, for \`giga preview\`.\npreview = ${JSON.stringify(preview)}\n`;
  return `# Runs once in each new worktree, before the agent.
${setup ? `setup = ${JSON.stringify(setup)}\n\n${SPARES}` : '# setup = "make deps"'}

# Run after the agent. Exit code 0 passes.
checks = [${checks.join(", ")}]
${preview ? previewLines : ""}`;
}

export interface Bootstrap {
  plan(root: string): InitPlan;
  /** `digest` is the plan's that the user saw. */
  write(root: string, digest?: string): InitPlan;
  /** Removes the file, if it is still as `write` left it. */
  undo(root: string): InitPlan;
}

export function createBootstrap(storePath: string, trust: Trust): Bootstrap {
  const written = openJsonStore(storePath, z.record(z.string(), z.string()), {});

  function plan(root: string): InitPlan {
    const path = join(root, PROJECT_CONFIG_FILE);
    const present = readUsersText(path);
    const content = present ?? render(propose(root)) + sandboxProposal(root);
    return { path, content, exists: present !== undefined, digest: sha256(content) };
  }

  return {
    plan,
    write(root, shown) {
      const { path, content, exists, digest } = plan(root);
      if (exists || !isInside(root, resolveLinks(path))) {
        throw new GigaError("conflict", say("projects.initFileExists", { path }));
      }
      if (shown && shown !== digest) {
        throw new GigaError("stale_review", say("projects.changedAfterPreview"));
      }
      written.write({ ...written.read(), [root]: digest });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content, { flag: "wx" });
      // The user has just read these commands. Anything else that waits for trust still does.
      trust.grantFile(root, PROJECT_CONFIG_FILE);
      return plan(root);
    },
    undo(root) {
      const { path, exists, digest } = plan(root);
      if (!exists || written.read()[root] !== digest) {
        throw new GigaError("conflict", say("projects.initFileEdited", { path }));
      }
      rmSync(path);
      if (readdirSync(dirname(path)).length === 0) rmdirSync(dirname(path));
      return plan(root);
    },
  };
}
