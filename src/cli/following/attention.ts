import { countOf, truncate } from "../../core/text.ts";
import type { Cli } from "../context.ts";
import { ago, oneLine } from "../terminal/text.ts";

export async function showAttention(cli: Cli): Promise<void> {
  cli.out.list(await cli.call("GET /api/attention"), {
    row: (item, paint) => [
      item.kind === "waiting"
        ? paint.yellow(item.request.kind)
        : paint[item.kind === "finished" ? "green" : "red"](item.kind),
      item.id,
      ago(item.time),
      oneLine(item.title) + (item.kind === "waiting" ? "" : paint.dim(`  ${truncate(oneLine(item.summary), 80)}`)),
    ],
    empty: "Nothing needs you.",
  });
}

export async function clearAttention(cli: Cli): Promise<void> {
  const seen = await cli.call("POST /api/attention/seen", { body: {} });
  cli.out.result(seen, ({ runIds }) => `Marked ${countOf(runIds.length, "run")} as seen.`);
}

/** What a person has just read here needs no place in the inbox. An agent's token may not say so, which is no failure. */
export async function markSeen(cli: Cli, id: string): Promise<void> {
  if (!cli.out.json) await cli.call("POST /api/attention/seen", { body: { ids: [id] } }).catch(() => {});
}
