import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { Automation, AutomationKind, AutomationView } from "../../automation/api.ts";
import { EXIT, errorFromBody, exitCodeOf, GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { isDisconnect } from "../connection.ts";
import type { Cli } from "../context.ts";
import { wholeNumber } from "../parser.ts";
import { progressBar, showAutomation } from "../terminal/automation.ts";
import { ago, oneLine, plain } from "../terminal/text.ts";
import { showStatus } from "../terminal/views.ts";
import { attending } from "./approvals.ts";

const REPAINT_MS = 100;

export const DETACH = ["-d, --detach", "print the id and leave it running"] as const;

/** Follows to the end, also over a restart of the service, after which it goes on with this terminal's environment. */
export async function untilEnded(
  cli: Cli,
  started: Automation,
  onProgress: (record: Automation) => Promise<void>,
  isEnough = (): boolean => false,
): Promise<Automation> {
  const { id } = started;
  let record = started;
  while ((!isEnded(record) || record.status === "interrupted") && !isEnough()) {
    try {
      record = await (record.status === "interrupted"
        ? cli.call("POST /api/automations/{id}/resume", { id, body: { env: cli.runEnvironment() } })
        : cli.call("GET /api/automations/{id}/progress", { id, query: { after: record.revision } }));
      await onProgress(record);
    } catch (error) {
      if (!isDisconnect(error)) throw error;
      cli.reconnect();
    }
  }
  return record;
}

async function showProgress({ out: { stderr } }: Cli, record: Automation): Promise<void> {
  if (stderr.isTerminal) stderr.write(`\r\x1b[K${record.status === "running" ? progressBar(record) : ""}`);
  if (record.total > 50 && !isEnded(record)) await sleep(REPAINT_MS);
}

const isEnded = ({ finishedAt }: Automation): boolean => finishedAt !== null;

/** Stays with an automation, and exits as it did. Ctrl-C cancels one that this command started. */
export async function followAutomation(
  cli: Cli,
  started: Automation,
  { detach, onlyWatch }: { detach?: boolean | undefined; onlyWatch?: boolean } = {},
): Promise<AutomationView | undefined> {
  const { id } = started;
  if (detach) return void cli.out.result(started, () => id);
  const cancel = () => cli.call("POST /api/automations/{id}/cancel", { id });
  await attending(cli, started, onlyWatch ? undefined : cancel, () =>
    untilEnded(cli, started, (record) => showProgress(cli, record)),
  );
  const view = await cli.call("GET /api/automations/{id}", { id });
  await cli.call("POST /api/attention/seen", { body: { ids: [id] } });
  cli.out.result(view, showAutomation);
  process.exitCode = view.error ? exitCodeOf(view.error.code) : EXIT.ok;
  return view;
}

export async function automationId(cli: Cli, kind: AutomationKind, typed: string | undefined): Promise<string> {
  const id =
    typed || (await cli.call("GET /api/automations", { query: { cwd: cli.cwd, kind, limit: 1 } })).items[0]?.id;
  if (id) return id;
  throw new GigaError("not_found", say("cli.noAutomationStarted", { kind }));
}

/** The subcommands that workflows, arenas and evaluations share. */
export function defineStarted(group: Command, cli: Cli, kind: AutomationKind): void {
  const withId = (name: string, summary: string, act: (id: string) => Promise<unknown>): Command =>
    group
      .command(name)
      .description(summary)
      .argument("[id]", "default: this project's latest")
      .action(async (typed?: string) => void (await act(await automationId(cli, kind, typed))));
  withId("show", "Show its progress and results", async (id) =>
    cli.out.result(await cli.call("GET /api/automations/{id}", { id }), showAutomation),
  );
  withId("wait", "Wait for it to end, and exit with its result", async (id) =>
    followAutomation(cli, await cli.call("GET /api/automations/{id}/progress", { id, query: {} }), { onlyWatch: true }),
  );
  withId("resume", "Go on after an interruption or a cancel", async (id) =>
    followAutomation(
      cli,
      await cli.call("POST /api/automations/{id}/resume", { id, body: { env: cli.runEnvironment() } }),
    ),
  );
  withId("cancel", "Stop it and all of its runs", async (id) =>
    cli.out.result(await cli.call("POST /api/automations/{id}/cancel", { id }), ({ status }) => `${id} is ${status}.`),
  );
  group
    .command("history")
    .description("List the earlier ones in this project")
    .option("-n, --limit <n>", "how many to list", wholeNumber)
    .action(async ({ limit }: { limit?: number }) =>
      cli.out.list(await cli.call("GET /api/automations", { query: { cwd: cli.cwd, kind, limit } }), {
        row: ({ id, status, createdAt, done, total, name }, paint) => [
          id,
          showStatus(status, paint),
          ago(createdAt),
          `${done}/${total}`,
          oneLine(name),
        ],
        empty: `No ${kind}s were started yet. Start one with \`giga ${kind} run\`.`,
      }),
    );
}

export function defineListing(group: Command, cli: Cli, id: "agents" | "workflows" | "evals"): void {
  const listed = () => cli.call("GET /api/definitions/{id}", { id, query: { cwd: cli.cwd } });
  group
    .command("list")
    .description(`List the ${id}, and any error in their files`)
    .action(async () =>
      cli.out.list(await listed(), {
        row: ({ name, path, description, error }, paint) => [
          oneLine(name),
          paint.dim(path ? "project" : "built in"),
          error ? paint.red(oneLine(error.message)) : oneLine(description),
        ],
        empty: `No ${id} yet. Write one as .giga/${id}/NAME.yaml, or make one from a run with \`giga promote\`.`,
      }),
    );
  group
    .command(id === "agents" ? "show" : "print")
    .description("Print the file that defines it, to read or to copy")
    .argument("<name>")
    .action(async (name: string) => {
      const found = (await listed()).items.find((item) => item.name === name);
      if (!found) {
        throw new GigaError("not_found", say("cli.unknownDefinition", { name, kind: group.name() }));
      }
      if (found.error) throw errorFromBody(found.error);
      cli.out.result(found, ({ text }) => plain(text).trimEnd());
    });
}
