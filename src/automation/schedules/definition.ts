import { Cron } from "croner";
import * as z from "zod";
import { Prompt, RunSettings } from "../../contracts/execution.ts";
import { Profile } from "../../contracts/permissions.ts";
import { type DefinitionKind, type DefinitionType, reference } from "../definitions.ts";
import { Scalar } from "../models.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const scheduleSchema = (known: (kind: DefinitionKind) => string[]) =>
  z
    .strictObject({
      description: z.string().optional(),
      cron: z
        .string()
        .refine(
          (text) => /\s|^@/.test(text) && attempt(() => new Cron(text).nextRun()),
          "is not a cron expression that ever comes, such as 0 9 * * 1-5",
        )
        .optional(),
      every: z
        .string()
        .regex(/^[1-9]\d{0,5} ?[smhd]$/, "must be a number and s, m, h or d, such as 30m")
        .optional(),
      at: z
        .string()
        .refine(
          (text) => /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(text) && !Number.isNaN(Date.parse(text)),
          "must be a time such as 2030-01-31T09:00",
        )
        .optional(),
      timezone: z
        .string()
        .refine(
          (timeZone) => attempt(() => new Intl.DateTimeFormat("en", { timeZone })),
          "is not a time zone, such as Europe/Berlin",
        )
        .optional(),
      overlap: z.enum(["skip", "queue", "allow"]).default("skip").describe("When the last one is still going"),
      misfire: z.enum(["run-once", "skip"]).default("run-once").describe("When slots passed during a sleep or a stop"),
      prompt: Prompt.optional(),
      agent: reference(known, "agents").optional(),
      permissions: Profile.optional().describe("For the prompt. A workflow or an eval names its own"),
      on_limit: RunSettings.shape.onLimit,
      workflow: reference(known, "workflows").optional(),
      inputs: z.record(z.string(), Scalar).default({}),
      eval: reference(known, "evals").optional(),
    })
    .refine(
      ({ cron, every, at }) => [cron, every, at].filter(Boolean).length === 1,
      "a schedule needs exactly one of cron, every and at",
    )
    .refine(
      (file) => [file.prompt, file.workflow, file.eval].filter(Boolean).length === 1 && (!file.agent || file.prompt),
      "a schedule needs exactly one of prompt (with its agent), workflow and eval",
    )
    .refine(
      ({ permissions, on_limit, prompt }) => prompt || !(permissions || on_limit),
      "permissions and on_limit go with a prompt. Put them in the workflow or its saved agents instead",
    );

export type ScheduleFile = z.infer<ReturnType<typeof scheduleSchema>>;

export const SCHEDULES: DefinitionType<ScheduleFile> = {
  kind: "schedules",
  schema: scheduleSchema,
  needsTrust: () => true,
};

export type Timing = Pick<ScheduleFile, "cron" | "every" | "at" | "timezone">;

export const timingOf = ({ cron, every, at, timezone }: Timing): string =>
  [cron ?? (every ? `every ${every}` : at), timezone].filter(Boolean).join(" ");

/** The first slot after a moment. An interval counts from `anchor`, so that it never drifts. */
export function slotAfter({ cron, every, at, timezone }: Timing, moment: number, anchor: number): number | undefined {
  if (every) {
    const step = Number.parseInt(every, 10) * (UNIT_MS[every.slice(-1)] ?? 0);
    return anchor + step * (Math.floor(Math.max(0, moment - anchor) / step) + 1);
  }
  const pattern = new Cron(cron ?? at?.replace(" ", "T").replace(/T\d\d:\d\d(?=$|[Z+-])/, "$&:00") ?? "", { timezone });
  // In an hour that the clocks repeat, the next match on the wall can lie in the past.
  return (
    pattern
      .nextRuns(cron ? 2 : 1, new Date(moment))
      .map(Number)
      .find((slot) => slot > moment) ?? (cron ? slotAfter({ cron, timezone }, moment + 3_600_000, anchor) : undefined)
  );
}
