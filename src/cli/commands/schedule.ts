import type { Schedule } from "../../automation/api.ts";
import { errorFromBody, GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { DETACH, followAutomation } from "../following/automation.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, type Paint, table } from "../terminal/text.ts";
import { showStatus } from "../terminal/views.ts";

const local = (time: string): string => new Date(time).toLocaleString("sv", { timeZoneName: "shortOffset" });

function stateOf({ error, paused, next }: Schedule, paint: Paint): string {
  if (error) return paint.red(oneLine(`${error.message} ${error.remedy}`));
  if (paused) return paint.yellow("paused");
  return next[0] ? `next ${local(next[0])}` : "over";
}

export const defineSchedule: Define = (group, cli) => {
  const listed = () => cli.call("GET /api/schedules", { query: { cwd: cli.cwd } });
  examples(group, "giga schedule show nightly", "giga schedule run nightly")
    .command("list")
    .description("List this project's schedules")
    .action(async () =>
      cli.out.list(await listed(), {
        row: (item, paint) => [oneLine(item.name), oneLine(item.timing), stateOf(item, paint)],
        empty: "No schedules yet. Write one as .giga/schedules/NAME.yaml.",
      }),
    );
  group
    .command("show")
    .description("Show a schedule's next times and its history")
    .argument("<name>")
    .action(async (name: string) => {
      const found = (await listed()).items.find((item) => item.name === name);
      if (!found) {
        throw new GigaError("not_found", say("cli.unknownSchedule", { name }));
      }
      if (found.error?.code === "invalid_config") throw errorFromBody(found.error);
      cli.out.result(found, ({ timing, next, history }, paint) =>
        [
          `${oneLine(timing)}, ${stateOf(found, paint)}`,
          table([
            ...history
              .toReversed()
              .map(({ slot, status, automationId: id, note }) => [
                local(slot),
                status ? showStatus(status, paint) : "skipped",
                id ?? oneLine(note ?? ""),
              ]),
            ...next.map((slot) => [local(slot), paint.dim("due"), ""]),
          ]),
        ].join("\n"),
      );
    });
  group
    .command("run")
    .description("Run a schedule's work now")
    .argument("<name>")
    .option(...DETACH)
    .action(
      async (id: string, flags: { detach?: boolean }) =>
        void (await followAutomation(
          cli,
          await cli.call("POST /api/schedules/{id}/start", { id, body: cli.here() }),
          flags,
        )),
    );
  for (const [verb, paused] of [
    ["pause", true],
    ["resume", false],
  ] as const) {
    group
      .command(verb)
      .description(paused ? "Stop a schedule from firing" : "Let a paused schedule fire again, from now on")
      .argument("<name>")
      .action(async (id: string) =>
        cli.out.result(
          await cli.call("PATCH /api/schedules/{id}", { id, body: { cwd: cli.cwd, paused } }),
          () => `${oneLine(id)} is ${paused ? "paused" : "on"}.`,
        ),
      );
  }
};
