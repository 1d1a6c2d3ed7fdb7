import { setTimeout as sleep } from "node:timers/promises";
import type { Automation } from "../../automation/api.ts";
import type { Task } from "../../contracts/tasks.ts";
import { EXIT, errorFromBody } from "../../core/errors.ts";
import type { Cli } from "../context.ts";
import { isAsking } from "../terminal/prompts.ts";
import { reasonOf, showReport, showTaskStatus } from "../terminal/tasks.ts";
import { oneLine } from "../terminal/text.ts";
import { attending } from "./approvals.ts";
import { untilEnded } from "./automation.ts";

/** A long backlog is listed less often, so that listing takes a small share of the service's time. */
const REST_FOR_EACH_MS_OF_LISTING = 10;

const isStuck = ({ status }: Task): boolean => ["failed", "held", "blocked"].includes(status);

/** Gives the way to tell of each task whose status has changed since the last time. */
function createNarrator({ out, call }: Cli, cwd: string): () => Promise<void> {
  let told: Map<string, string> | undefined;
  return async () => {
    const began = performance.now();
    const { items } = await call("GET /api/tasks", { query: { cwd } });
    if (isAsking()) return;
    const { paint } = out.stderr;
    for (const task of items) {
      const isNews = told ? told.get(task.id) !== task.status : task.status === "running";
      if (!isNews || task.status === "todo") continue;
      const status = showTaskStatus(task.status, paint) + " ".repeat("accepted".length - task.status.length);
      out.note(`${status} ${task.id}  ${paint.dim(reasonOf(task) || oneLine(task.title))}`);
    }
    told = new Map(items.map(({ id, status }) => [id, status]));
    if (items.length > 100) await sleep((performance.now() - began) * REST_FOR_EACH_MS_OF_LISTING);
  };
}

/** Stays until the backlog has ended, and prints its report. Ctrl-C stops it. With `only`, that task decides the exit. */
export async function followBacklog(cli: Cli, started: Automation, only?: string): Promise<void> {
  const { id, project: cwd } = started;
  const stop = () => cli.call("POST /api/backlog/stop", { body: { cwd } });
  const narrate = cli.out.json ? async () => {} : createNarrator(cli, cwd);
  const { status, error } = await attending(cli, started, stop, () => untilEnded(cli, started, narrate));
  await cli.call("POST /api/attention/seen", { body: { ids: [id] } });

  const page = await cli.call("GET /api/tasks", { query: { cwd } });
  const report = await cli.call("GET /api/backlog/report", { query: { cwd } });
  if (error && status === "failed" && error.code !== "check_failed") throw errorFromBody(error);
  cli.out.aside("");
  cli.out.result(page, (_, paint) => showReport(report, paint));
  const redone = page.items.find((task) => task.id === only);
  if (redone?.status === "todo") cli.out.note(`${only} has not run yet. \`giga task start\` runs it in its turn.`);
  const hasFailed = redone ? redone.error !== null || redone.status === "todo" : page.items.some(isStuck);
  const whenEnded = hasFailed ? EXIT.checkFailed : EXIT.ok;
  process.exitCode = status === "canceled" ? EXIT.stopped : whenEnded;
}
