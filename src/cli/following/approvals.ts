import { setTimeout as sleep } from "node:timers/promises";
import type { InboxItem } from "../../contracts/permissions.ts";
import { withoutTwins } from "../../contracts/twins.ts";
import { GigaError } from "../../core/errors.ts";
import { isDisconnect } from "../connection.ts";
import type { Cli } from "../context.ts";
import { askLine } from "../terminal/prompts.ts";
import { howToAnswer, showRequest } from "../terminal/views.ts";

const INBOX_MS = 500;
const SCOPES = { y: "once", s: "session", p: "project" } as const;

/** What to do when an agent waits: ask here, say how to answer from elsewhere, or something of the caller's. */
export type Answer = (item: InboxItem, signal: AbortSignal) => Promise<unknown>;

export function pointToInbox({ out }: Cli): Answer {
  return async (item) =>
    out.note(`${out.stderr.paint.yellow("waiting:")} ${showRequest(item, out.stderr.paint)}\n  ${howToAnswer(item)}`);
}

async function askApproval(cli: Cli, id: string, signal: AbortSignal): Promise<unknown> {
  for (;;) {
    const line = await askLine("Allow? [y]es, for this [s]ession, for this [p]roject, [n]o (and why): ", { signal });
    if (line === undefined) return undefined;
    const [, word = "", reason] = /^(\w*)[\s,:]*(.*)$/.exec(line) ?? [];
    if (/^no?$/i.test(word)) {
      return cli.call("POST /api/inbox/{id}/deny", { id, body: { reason: reason || undefined } });
    }
    if (/^(y|yes|s|session|p|project)$/i.test(line)) {
      return cli.call("POST /api/inbox/{id}/approve", {
        id,
        body: { scope: SCOPES[line.toLowerCase().charAt(0) as keyof typeof SCOPES] },
      });
    }
  }
}

async function askQuestion(cli: Cli, id: string, signal: AbortSignal): Promise<unknown> {
  const text = await askLine("Your answer (a number, your own words, or nothing to skip): ", { signal });
  if (text === undefined) return undefined;
  return text
    ? cli.call("POST /api/inbox/{id}/answer", { id, body: { text } })
    : cli.call("POST /api/inbox/{id}/deny", { id, body: {} });
}

export function askInline(cli: Cli): Answer {
  return async (item, signal) => {
    const { paint } = cli.out.stderr;
    cli.out.note(`${paint.yellow("?")} ${showRequest(item, paint)}`);
    try {
      await (item.kind === "question" ? askQuestion : askApproval)(cli, item.id, signal);
    } catch (error) {
      // It was answered elsewhere a moment earlier, or its run has ended. The events that follow say which.
      if (!isDisconnect(error) && !(error instanceof GigaError && error.code === "not_found")) throw error;
    }
  };
}

/** Puts to the user what the project's runs ask from `createdAt` on, while work of several runs goes on. */
async function answerRequests(
  cli: Cli,
  { createdAt, project }: { createdAt: string; project: string },
  signal: AbortSignal,
): Promise<void> {
  const answer = cli.isInteractive() ? askInline(cli) : pointToInbox(cli);
  const seen = new Set<string>();
  while (!signal.aborted) {
    const { items } = await cli.call("GET /api/inbox").catch(() => ({ items: [] }));
    const fresh = withoutTwins(items).filter(
      (item) => !seen.has(item.id) && item.createdAt >= createdAt && item.kind !== "plan",
    );
    for (const item of fresh) {
      seen.add(item.id);
      const session = await cli.call("GET /api/sessions/{id}", { id: item.sessionId });
      if (session.project === project) await answer(item, signal);
    }
    await sleep(INBOX_MS, undefined, { signal });
  }
}

/** Waits for the work, and meanwhile puts its requests to the user. Ctrl-C calls `onInterrupt`, if there is one. */
export async function attending<T>(
  cli: Cli,
  since: { createdAt: string; project: string },
  onInterrupt: (() => Promise<unknown>) | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  // A refusal shows in how the work ends.
  const interrupt = (): void => void onInterrupt?.().catch(() => {});
  if (onInterrupt) process.once("SIGINT", interrupt);
  answerRequests(cli, since, stop.signal).catch(() => {});
  return work().finally(() => {
    stop.abort();
    process.off("SIGINT", interrupt);
  });
}
