import { Option } from "commander";
import type { SessionEvent } from "../../contracts/events.ts";
import { isNamedBy } from "../../core/ids.ts";
import type { Cli } from "../context.ts";
import { eventsOf } from "../following/run-events.ts";
import { examples, ID_HELP } from "../parser.ts";
import type { Define } from "../registry.ts";
import { targetOf } from "../targets.ts";
import { visible } from "../terminal/text.ts";
import { createTranscript } from "../terminal/transcript.ts";
import { howToAnswer, showError, showRequest, showStatus } from "../terminal/views.ts";

interface Flags {
  follow?: boolean;
  jsonl?: boolean;
  raw?: boolean;
  verbose?: boolean;
}

/** What is stored, then with `follow` what comes until no run in it is unfinished. */
async function* history(
  cli: Cli,
  sessionId: string,
  after: number,
  runId: string | undefined,
  follow: boolean,
): AsyncGenerator<SessionEvent> {
  const unfinished = new Set<string | null>();
  let seq = after;
  function* take(event: SessionEvent): Generator<SessionEvent> {
    seq = event.seq;
    if (runId && event.runId !== runId) return;
    if (event.type === "run.queued") unfinished.add(event.runId);
    if (event.type === "run.finished") unfinished.delete(event.runId);
    yield event;
  }
  for (let more = true; more; ) {
    const page = await cli.call("GET /api/sessions/{id}/events", {
      id: sessionId,
      query: { after: seq, limit: 10_000 },
    });
    for (const event of page.items) yield* take(event);
    more = page.nextCursor !== null && !(runId && unfinished.size === 0);
  }
  if (!follow || unfinished.size === 0) return;
  for await (const event of eventsOf(cli, sessionId, seq)) {
    yield* take(event);
    if (unfinished.size === 0) return;
  }
}

async function printForPeople(
  cli: Cli,
  events: AsyncIterable<SessionEvent>,
  { verbose, follow }: Flags,
): Promise<void> {
  const { out } = cli;
  const transcript = createTranscript(out, { withPrompts: true, verbose });
  const { paint } = out.stderr;
  let waiting: { id: string }[] | undefined;
  for await (const event of events) {
    transcript.show(event);
    if (event.type === "approval.requested" || event.type === "question.requested") {
      transcript.settle();
      out.note(`${paint.yellow("asked:")} ${showRequest(event.data, paint)}`);
      if (!waiting || follow) waiting = (await cli.call("GET /api/inbox")).items;
      if (waiting.some(({ id }) => id === event.data.id)) out.note(`  ${paint.dim(howToAnswer(event.data))}`);
    } else if (event.type === "run.finished") {
      transcript.settle();
      out.note(
        [showStatus(event.data.status, paint), event.data.error && showError(event.data.error, paint)]
          .filter(Boolean)
          .join("\n"),
      );
    }
    await out.drained();
  }
  transcript.settle();
}

async function printAsJson({ out }: Cli, events: AsyncIterable<SessionEvent>, { jsonl }: Flags): Promise<void> {
  // Written piece by piece, since a log can be larger than memory.
  let separator = "";
  if (!jsonl) out.stdout.write('{"items":[');
  for await (const event of events) {
    out.stdout.write(jsonl ? `${JSON.stringify(event)}\n` : separator + JSON.stringify(event));
    separator = ",";
    await out.drained();
  }
  if (!jsonl) out.stdout.write('],"nextCursor":null}\n');
}

export const defineLogs: Define = (command, cli) => {
  command
    .argument("[id]", `${ID_HELP}; a session's id gives all of its runs`)
    .option("-f, --follow", "go on until the run ends")
    .option("-v, --verbose", "also show reasoning and every command's output")
    .option("--jsonl", "print the events, one JSON object a line")
    .addOption(new Option("--raw", "print the newest protocol records exchanged with the agent").conflicts("follow"));
  examples(command, "giga logs --follow", "giga logs ses_9k --jsonl", "giga logs --raw").action(
    async (typed: string | undefined, flags: Flags) => {
      const id = await targetOf(cli, typed, "latest");
      const run = await cli.call("GET /api/runs/{id}", { id });
      const runId = typed !== undefined && isNamedBy(run.sessionId, id) ? undefined : run.id;
      if (flags.raw) {
        const page = await cli.call("GET /api/sessions/{id}/raw", { id: run.sessionId, query: { runId } });
        if (cli.out.json && !flags.jsonl) return cli.out.result(page, String);
        return cli.out.stdout.write(page.items.map((record) => `${visible(JSON.stringify(record))}\n`).join(""));
      }
      const events = history(cli, run.sessionId, runId ? run.firstSeq - 1 : 0, runId, flags.follow ?? false);
      await (cli.out.json ? printAsJson : printForPeople)(cli, events, flags);
    },
  );
};
