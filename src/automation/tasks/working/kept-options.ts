import type { ChosenOptions } from "../../../contracts/tasks.ts";
import { openJournal } from "../../journal.ts";
import type { Automation } from "../../models.ts";
import type { BacklogContext } from "../context.ts";
import { BacklogSpec, type StartOptions, type StartRequest } from "../models.ts";

const without = <T extends object>(options: T, names: readonly string[]): Partial<T> =>
  Object.fromEntries(
    Object.entries(options).filter(([name, value]) => value !== undefined && !names.includes(name)),
  ) as Partial<T>;

/** What a person chose for a start. A deadline that has passed is no longer among it. */
export function chosenFor({ deps }: BacklogContext, start: Automation): ChosenOptions {
  const { parallel, maxCostUsd, until, settings } = openJournal(deps.runtime.records, start).spec(BacklogSpec);
  const isAhead = until !== undefined && Date.parse(until) > deps.clock.now();
  return { parallel, maxCostUsd, until: isAhead ? until : undefined, settings };
}

/** A stop is a pause, so the checks, the agent and the limits still hold afterwards unless others are given. */
export function afterStop(context: BacklogContext, request: StartRequest, last: Automation | undefined): StartOptions {
  const { forget = [], ...asked } = request;
  if (last?.status !== "canceled") return asked;
  const { settings = {}, ...limits } = chosenFor(context, last);
  const isOtherAgent = forget.includes("agent") || (asked.settings?.agent ?? settings.agent) !== settings.agent;
  // A model means something only to the agent that it was chosen for.
  const dropped = isOtherAgent ? [...forget, "model", "effort", "provider", "account"] : forget;
  return {
    ...without(limits, dropped),
    ...without(asked, []),
    settings: { ...without(settings, dropped), ...without(asked.settings ?? {}, []) },
  };
}
