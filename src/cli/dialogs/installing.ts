import { resolve } from "node:path";
import type { Command } from "commander";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { ChangePlan } from "../../integrations/api.ts";
import type { RouteInput } from "../../ui/api.ts";
import type { Cli } from "../context.ts";
import { requireConfirmation } from "../targets.ts";
import { indent, oneLine, type Paint, visible } from "../terminal/text.ts";

type Request = RouteInput<"POST /api/integrations/preview">["body"];

export interface ChangeFlags extends Pick<Request, "scope" | "unverified"> {
  agent?: string[];
  dryRun?: boolean;
  expect?: string;
  yes?: boolean;
}

export const addChangeOptions = (command: Command): Command =>
  command
    .option("--dry-run", "only show the plan")
    .option("--expect <digest>", "go on only if the plan is the one with this digest")
    .option("-y, --yes", "do not ask");

function showPlan({ changes, notes }: ChangePlan, paint: Paint): string {
  const marks = { add: paint.green("+"), replace: paint.yellow("~"), remove: paint.red("-") };
  return [
    ...changes.map(
      ({ effect, path, detail }) =>
        `${marks[effect]} ${visible(path)}${detail && `\n${indent(paint.dim(visible(detail)), "    ")}`}`,
    ),
    ...notes.map((note) => `${paint.yellow("note:")} ${oneLine(note)}`),
  ].join("\n");
}

/** Preview, confirm, apply: the one way in which anything is installed or taken out. */
export async function changeIntegrations(
  cli: Cli,
  request: Pick<Request, "action" | "names" | "kind">,
  flags: ChangeFlags,
): Promise<void> {
  const { out } = cli;
  const names = request.names?.map((name) => (/^\.\.?(\/|$)/.test(name) ? resolve(name) : name));
  const body = {
    ...request,
    names,
    agents: flags.agent,
    scope: flags.scope,
    unverified: flags.unverified,
    ...cli.here(),
  };
  const plan = await cli.call("POST /api/integrations/preview", { body });
  if (flags.dryRun) {
    return out.result(plan, (_, paint) => `${showPlan(plan, paint)}\n${paint.dim(`digest ${plan.digest}`)}`.trim());
  }
  if (flags.expect !== undefined && flags.expect !== plan.digest) {
    throw new GigaError("stale_review", say("cli.planChanged"));
  }
  if (plan.changes.length > 0) {
    out.aside(showPlan(plan, out.stderr.paint));
    await requireConfirmation(cli, flags.yes || flags.expect !== undefined, "Make these changes?");
  }
  out.result(await cli.call("POST /api/integrations/apply", { body: { digest: plan.digest } }), ({ title, changes }) =>
    changes.length === 0
      ? "No agent's files need to change."
      : `Done: ${oneLine(title)}.${request.action === "undo" ? "" : " `giga integration undo` takes it back."}`,
  );
}
