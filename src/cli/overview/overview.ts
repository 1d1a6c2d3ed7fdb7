import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isInsideRun } from "../connection.ts";
import type { Cli } from "../context.ts";
import { DAILY_HELP } from "../starting/help.ts";
import { showOverview } from "../terminal/overview.ts";
import { nextStep, type Overview } from "./next-step.ts";

const RECENT_SESSIONS = 200;

/** An empty `.git` folder, as a sandbox can leave behind, is none. */
function hasRepository(folder: string): boolean {
  const git = join(folder, ".git");
  return existsSync(join(git, "HEAD")) || statSync(git, { throwIfNoEntry: false })?.isFile() === true;
}

/** Looked up here, so that a bare `giga` anywhere else starts no service. */
function isInProject(folder: string): boolean {
  if (hasRepository(folder) || existsSync(join(folder, ".giga"))) return true;
  return dirname(folder) !== folder && isInProject(dirname(folder));
}

async function readOverview(cli: Cli): Promise<Overview> {
  const { cwd } = cli;
  const [project, runs, attention, sessions, landings, backlog, dropped] = await Promise.all([
    cli.call("GET /api/project", { query: { cwd } }),
    cli.call("GET /api/runs", { query: { cwd, active: "true", limit: 1000 } }),
    cli.call("GET /api/attention"),
    cli.call("GET /api/sessions", { query: { cwd, limit: RECENT_SESSIONS } }),
    cli.call("GET /api/landings", { query: { cwd, active: "true" } }),
    cli.call("GET /api/backlog/report", { query: { cwd } }),
    cli.call("GET /api/tasks", { query: { cwd, status: "dropped" } }),
  ]);
  const unwanted = new Set(dropped.items.map(({ sessionId }) => sessionId));
  const items = attention.items.filter(
    (item) => item.project === project.root && !unwanted.has(item.session?.id ?? ""),
  );
  const busy = new Set([...runs.items, ...landings.items].map(({ sessionId }) => sessionId));
  const idle = sessions.items.filter(({ id }) => !busy.has(id) && !unwanted.has(id));
  return {
    project: project.root,
    branch: project.branch,
    trusted: project.trust.trusted,
    isNew: sessions.items.length === 0 && !existsSync(join(project.root, ".giga", "config.toml")),
    waiting: items.flatMap((item) => (item.kind === "waiting" ? item.request : [])),
    running: runs.items.filter(({ status, resumesAt }) => status !== "waiting" || resumesAt),
    landing: landings.items,
    tasks: backlog.counts,
    failed: items.flatMap((item) => (item.kind === "failed" || item.kind === "interrupted" ? item : [])),
    changes: idle.filter(({ changeState }) => ["ready", "reviewed", "conflicted"].includes(changeState)),
  };
}

/** What a bare `giga` prints. */
export async function printOverview(cli: Cli): Promise<void> {
  if (isInsideRun(cli.env) || !isInProject(cli.cwd)) {
    const next = { command: "giga help", reason: "lists the daily commands" };
    return cli.out.result({ project: null, next }, () => DAILY_HELP);
  }
  const overview = await readOverview(cli);
  cli.out.result({ ...overview, next: nextStep(overview) }, showOverview);
}
