import { countOf, truncate } from "../core/text.ts";
import type { Cli } from "./context.ts";
import { ago, oneLine, table } from "./terminal/text.ts";

export async function showAttention(cli: Cli): Promise<void> {
  const page = await cli.call("GET /api/attention");
  cli.out.result(page, ({ items }, paint) =>
    table(
      items.map((item) => [
        item.kind === "waiting"
          ? paint.yellow(item.request.kind)
          : paint[item.kind === "failed" ? "red" : "green"](item.kind),
        item.id,
        ago(item.time),
        oneLine(item.title) + (item.kind === "waiting" ? "" : paint.dim(`  ${truncate(oneLine(item.summary), 80)}`)),
      ]),
    ),
  );
  if (page.items.length === 0 && !cli.out.json) cli.out.note("Nothing needs you.");
}

export async function clearAttention(cli: Cli): Promise<void> {
  const seen = await cli.call("POST /api/attention/seen", { body: {} });
  cli.out.result(seen, ({ runIds }) => `Marked ${countOf(runIds.length, "run")} as seen.`);
}
