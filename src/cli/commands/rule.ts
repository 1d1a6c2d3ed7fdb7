import { Argument } from "commander";
import type { Rule, StoredRule } from "../../contracts/permissions.ts";
import { truncate } from "../../core/text.ts";
import { examples, wholeNumber } from "../parser.ts";
import type { Define } from "../registry.ts";
import { ago, oneLine, table } from "../terminal/text.ts";

function rowOf({ id, origin, effect, action, pattern, project, sessionId, expiresAt }: StoredRule): string[] {
  const until = expiresAt ? ` until ${expiresAt.slice(0, 10)}` : "";
  return [
    id,
    origin === "grant" ? "granted" : effect,
    action,
    oneLine(sessionId ?? project ?? "every project") + until,
    oneLine(pattern),
  ];
}

export const defineRule: Define = (group, cli) => {
  examples(
    group,
    'giga rule add allow command "npm test *"',
    'giga rule add deny command "git push" --global',
    'giga rule add ask edit "migrations/"',
  );

  group
    .command("add")
    .description("Add a rule for this project. Deny wins, in every profile")
    .addArgument(new Argument("<effect>").choices(["allow", "ask", "deny"]))
    .addArgument(new Argument("<action>").choices(["command", "edit", "read", "network", "tool"]))
    .argument("[pattern]", "a command, path, host or tool; * stands for anything", "*")
    .option("--global", "for every project")
    .action(async (effect: Rule["effect"], action: Rule["action"], pattern: string, flags: { global?: boolean }) => {
      const rule = await cli.call("POST /api/rules", {
        body: { effect, action, pattern, cwd: flags.global ? undefined : cli.cwd },
      });
      cli.out.result(rule, (added) => table([rowOf(added)]));
    });
  group
    .command("list")
    .description("List the rules, and the answers that are remembered as grants")
    .action(async () =>
      cli.out.list(await cli.call("GET /api/rules"), {
        row: rowOf,
        empty:
          "No rules or grants yet. Add one with `giga rule add`. Those in config files are in `giga project show`.",
      }),
    );
  group
    .command("remove")
    .description("Remove a rule or revoke a grant")
    .argument("<id>")
    .action(async (id: string) =>
      cli.out.result(await cli.call("DELETE /api/rules/{id}", { id }), (rule) => `Removed ${table([rowOf(rule)])}`),
    );
  group
    .command("audit")
    .description("List decisions on agents' actions, newest first")
    .argument("[id]", "only this session's")
    .option("-n, --limit <n>", "how many to list (default: 50)", wholeNumber)
    .option("--cursor <cursor>", "the nextCursor of the page before")
    .action(async (sessionId: string | undefined, { limit, cursor }: { limit?: number; cursor?: string }) => {
      cli.out.result(await cli.call("GET /api/audit", { query: { sessionId, limit, cursor } }), ({ items }, paint) =>
        table(
          items.map(({ time, runId, action, decision }) => [
            ago(time),
            runId,
            decision.allowed ? paint.green("allowed") : paint.red("denied"),
            `by ${oneLine(decision.person ?? decision.by)}`,
            action.kind,
            truncate(oneLine(action.target), 200),
          ]),
        ),
      );
    });
};
