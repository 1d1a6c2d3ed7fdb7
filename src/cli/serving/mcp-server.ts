import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import type { Run } from "../../contracts/execution.ts";
import { Mode, type Profile } from "../../contracts/permissions.ts";
import { GigaError, toGigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { VERSION } from "../../core/version.ts";
import { isInsideRun } from "../connection.ts";
import type { Cli } from "../context.ts";

const Id = z.string().describe("The session's id");

const summary = ({ sessionId, status, text, changedFiles, checks, error }: Run) => ({
  sessionId,
  status,
  text,
  changedFiles,
  checks,
  error,
});

async function answer(work: () => Promise<unknown>) {
  try {
    return { content: [{ type: "text" as const, text: JSON.stringify(await work()) }] };
  } catch (thrown) {
    const { message, remedy } = toGigaError(thrown);
    return { isError: true, content: [{ type: "text" as const, text: `${message} ${remedy}` }] };
  }
}

/** Outside a run there is no run token, so the limit is the one that the user gave this command. */
function outsideRun(cli: Cli, permissions: Profile) {
  const started = new Set<string>();
  const common = { permissions, ...cli.here(), untrusted: true, literal: true };
  return {
    async start(task: object & { prompt: string }): Promise<Run> {
      const run = await cli.call("POST /api/runs", { body: { ...task, ...common } });
      started.add(run.sessionId);
      return run;
    },
    async message(typed: string, prompt: string): Promise<Run> {
      const { id, sessionId, finishedAt } = await cli.call("GET /api/runs/{id}", { id: typed });
      if (!started.has(sessionId)) {
        throw new GigaError("forbidden", say("cli.notOwnSession"));
      }
      return finishedAt
        ? cli.call("POST /api/runs", { body: { prompt, sessionId, ...common } })
        : cli.call("POST /api/runs/{id}/steer", { id, body: { text: prompt } });
    },
  };
}

function offerBacklog(server: McpServer, cli: Cli): void {
  const { cwd } = cli;
  server.registerTool(
    "list_tasks",
    { description: "This project's backlog, oldest first, with each task's status." },
    () =>
      answer(async () => {
        const { items } = await cli.call("GET /api/tasks", { query: { cwd } });
        return items.map(({ id, title, status, after }) => ({ id, title, status, after }));
      }),
  );
  server.registerTool(
    "propose_task",
    {
      description: "Proposes a further change for this project's backlog. It runs only once the user approves it.",
      inputSchema: z.object({
        prompt: z.string().describe("All that an agent needs to make the change"),
        title: z.string().optional(),
        after: z.array(z.string()).optional().describe("The ids of the tasks whose files it needs"),
      }),
    },
    (proposal) =>
      answer(async () => {
        const { id, status } = await cli.call("POST /api/task-proposals", { body: { ...proposal, cwd } });
        return { id, status };
      }),
  );
}

/** No tool answers an approval, and inside a run the service would refuse that too. */
function serverFor(cli: Cli, permissions: Profile): McpServer {
  const outside = isInsideRun(cli.env) ? undefined : outsideRun(cli, permissions);
  const server = new McpServer({ name: "gigaloom", version: VERSION });
  server.registerTool(
    "start_session",
    {
      description:
        "Gives a task to another coding agent, in a git worktree of its own. Returns at once; read_session waits for the result.",
      inputSchema: z.object({
        prompt: z.string(),
        agent: z.string().optional().describe("Such as codex, claude or gemini"),
        mode: Mode.optional(),
        title: z.string().optional(),
      }),
    },
    (task) =>
      answer(async () => summary(await (outside?.start(task) ?? cli.call("POST /api/delegations", { body: task })))),
  );
  server.registerTool(
    "read_session",
    {
      description:
        "A session's status, answer, changed files, checks and latest messages. `waiting` means that the user must approve something.",
      inputSchema: z.object({
        sessionId: Id,
        waitSeconds: z.number().max(600).optional().describe("How long to wait for it to finish"),
      }),
    },
    ({ sessionId: id, waitSeconds }) =>
      answer(async () => {
        const { run, messages } = await cli.call("GET /api/delegations/{id}", { id, query: { waitSeconds } });
        return { ...summary(run), messages };
      }),
  );
  server.registerTool(
    "message_session",
    {
      description: "Sends a message to a session that you started.",
      inputSchema: z.object({ sessionId: Id, text: z.string() }),
    },
    ({ sessionId: id, text }) =>
      answer(async () =>
        summary(
          await (outside?.message(id, text) ?? cli.call("POST /api/delegations/{id}/messages", { id, body: { text } })),
        ),
      ),
  );
  server.registerTool(
    "read_landings",
    {
      description:
        "This project's landing queue, newest first: what landed, what waits, and why a change did not land, with the output of its failed check. Only the user can land.",
      inputSchema: z.object({ sessionId: Id.optional(), limit: z.int().min(1).max(100).default(20) }),
    },
    (filter) => answer(() => cli.call("GET /api/landings", { query: { ...filter, cwd: cli.cwd } })),
  );
  offerBacklog(server, cli);
  return server;
}

/** The client's first request says which revision of the protocol it speaks. */
export function serveMcp(cli: Cli, permissions: Profile): void {
  // The library's own default for these two streams does not survive bundling as CommonJS.
  const transport = new StdioServerTransport(process.stdin, process.stdout);
  serveStdio(() => serverFor(cli, permissions), { transport });
}
