import { Option } from "commander";
import { truncate } from "../../core/text.ts";
import { examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { ago, oneLine, upcoming } from "../terminal/text.ts";
import { showStatus } from "../terminal/views.ts";

interface Flags {
  all?: boolean;
  search?: string;
  here?: boolean;
  limit?: number;
  cursor?: string;
}

export const definePs: Define = (command, cli) => {
  command
    .option("-a, --all", "include finished runs")
    .addOption(new Option("--search <words>", "find runs by their prompt, finished ones too").implies({ all: true }))
    .option("--here", "only this project's runs")
    .option("-n, --limit <n>", "how many to list (default: 50 finished, or 1000 unfinished)", wholeNumber)
    .option("--cursor <cursor>", "the nextCursor of the page before");
  examples(command, "giga ps", "giga ps --all --here --json", 'giga ps --search "csv export"');
  command.action(async ({ all, search, here, limit, cursor }: Flags) => {
    const none = all ? 'No runs yet. Start one with `giga run "…"`.' : "Nothing is running. --all lists finished runs.";
    const query = { active: String(!all), cwd: here ? cli.cwd : undefined, limit: limit ?? (all ? 50 : 1000), cursor };
    const page = await cli.call("GET /api/runs", { query: { ...query, q: search } });
    cli.out.list(page, {
      heading: ["RUN", "STATUS", "AGENT", "STARTED", "PROJECT", "PROMPT"],
      row: (run, paint) => [
        run.id,
        showStatus(run.status, paint) + (run.resumesAt ? ` until ${upcoming(run.resumesAt)}` : ""),
        run.agent,
        ago(run.createdAt),
        oneLine(run.project.split("/").at(-1) ?? ""),
        truncate(oneLine(run.prompt.slice(0, 400)), 60),
      ],
      empty: search ? "No run matches." : none,
    });
    if (page.items.some(({ status, resumesAt }) => status === "waiting" && !resumesAt)) {
      cli.out.aside("`giga inbox` shows what they wait for.");
    }
  });
};
