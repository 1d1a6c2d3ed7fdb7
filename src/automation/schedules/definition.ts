import { Cron } from "croner";
import * as z from "zod";
import { Prompt, RunSettings } from "../../contracts/execution.ts";
import { Profile } from "../../contracts/permissions.ts";
import { deadlineOf, UNIT_MS } from "../../core/clock.ts";
import { complaint } from "../../core/problems.ts";
import { type DefinitionKind, type DefinitionType, reference } from "../definitions.ts";
import { Scalar } from "../models.ts";

import { StartOptions } from "../tasks/models.ts";

const SHOWN_SLOTS = 5;

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** `Date` reads 30 February as a day in March. */
const isRealDay = (day: string): boolean => attempt(() => new Date(day).toISOString().slice(0, 10)) === day;

const ScheduledTasks = z.strictObject({
  onto: StartOptions.shape.onto,
  base: StartOptions.shape.base,
  parallel: StartOptions.shape.parallel,
  max_cost: StartOptions.shape.maxCostUsd,
  until: z
    .string()
    .refine((text) => deadlineOf(text, 0), complaint("complaint.deadline"))
    .optional(),
});

const scheduleSchema = (known: (kind: DefinitionKind) => string[]) =>
  z
    .strictObject({
      description: z.string().optional(),
      cron: z
        .string()
        .refine((text) => /\s|^@/.test(text) && attempt(() => new Cron(text).nextRun()), complaint("complaint.cron"))
        .optional(),
      every: z
        .string()
        .regex(/^[1-9]\d{0,5} ?[smhd]$/, complaint("complaint.interval"))
        .optional(),
      at: z
        .string()
        .refine(
          (text) =>
            /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(text) &&
            !Number.isNaN(Date.parse(text)) &&
            isRealDay(text.slice(0, 10)),
          complaint("complaint.time"),
        )
        .optional(),
      timezone: z
        .string()
        .refine(
          (timeZone) => attempt(() => new Intl.DateTimeFormat("en", { timeZone })),
          complaint("complaint.timeZone"),
        )
        .optional(),
      overlap: z.enum(["skip", "queue", "allow"]).default("skip").describe("When the last one is still going"),
      misfire: z.enum(["run-once", "skip"]).default("run-once").describe("When slots passed during a sleep or a stop"),
      prompt: Prompt.optional(),
      agent: reference(known, "agents").optional(),
      permissions: Profile.optional().describe("For the prompt or the tasks. A workflow or an eval names its own"),
      on_limit: RunSettings.shape.onLimit,
      workflow: reference(known, "workflows").optional(),
      inputs: z.record(z.string(), Scalar).default({}),
      eval: reference(known, "evals").optional(),
      tasks: z
        .union([z.literal(true), ScheduledTasks])
        .optional()
        .describe("Start the project's backlog"),
    })
    .refine(({ cron, every, at }) => [cron, every, at].filter(Boolean).length === 1, complaint("complaint.oneTiming"))
    .refine(
      (file) =>
        [file.prompt, file.workflow, file.eval, file.tasks].filter(Boolean).length === 1 &&
        (!file.agent || file.prompt || file.tasks),
      complaint("complaint.oneJob"),
    )
    .refine(
      ({ permissions, on_limit, prompt, tasks }) => prompt || tasks || !(permissions || on_limit),
      complaint("complaint.settingsOfJob"),
    );

export type ScheduleFile = z.infer<ReturnType<typeof scheduleSchema>>;

export const SCHEDULES: DefinitionType<ScheduleFile> = {
  kind: "schedules",
  schema: scheduleSchema,
  needsTrust: () => true,
};

/** The options with which a schedule starts the backlog now. */
export function scheduledStart(
  { tasks, agent, permissions, on_limit, timezone }: ScheduleFile,
  now: number,
): StartOptions {
  const { max_cost, until = "", ...rest } = typeof tasks === "object" ? tasks : {};
  const [, hour, minute] = /^(\d\d?):(\d\d)$/.exec(until) ?? [];
  const deadline = hour ? slotAfter({ cron: `${minute} ${hour} * * *`, timezone }, now, now) : deadlineOf(until, now);
  return {
    ...rest,
    maxCostUsd: max_cost,
    until: deadline === undefined ? undefined : new Date(deadline).toISOString(),
    settings: { agent, permissions, onLimit: on_limit },
  };
}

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

export function nextSlots(timing: Timing, now: number, anchor: number): string[] {
  const slots: string[] = [];
  let slot = slotAfter(timing, now, anchor);
  while (slot !== undefined && slots.length < SHOWN_SLOTS) {
    slots.push(new Date(slot).toISOString());
    slot = slotAfter(timing, slot, anchor);
  }
  return slots;
}
