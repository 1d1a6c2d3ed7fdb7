import { ACTIVITY } from "./activity.ts";
import { AUTOMATION } from "./automation.ts";
import { BUILT_IN } from "./built-in.ts";
import { CHANGES } from "./changes.ts";
import { EDITING } from "./editing.ts";
import { GENERAL } from "./general.ts";
import { INTEGRATIONS } from "./integrations.ts";
import { LANDING } from "./landing.ts";
import { NATIVE } from "./native.ts";
import { REVIEW } from "./review.ts";
import { SETTINGS } from "./settings.ts";
import { TASKS } from "./tasks.ts";
import { TEAM } from "./team.ts";
import { WORKBENCH } from "./workbench.ts";

/** Each message is [English, Russian], side by side so that neither can be missing. */
export const MESSAGES = {
  ...ACTIVITY,
  ...AUTOMATION,
  ...BUILT_IN,
  ...EDITING,
  ...GENERAL,
  ...INTEGRATIONS,
  ...LANDING,
  ...NATIVE,
  ...REVIEW,
  ...CHANGES,
  ...SETTINGS,
  ...TASKS,
  ...TEAM,
  ...WORKBENCH,
} satisfies Record<string, readonly [string, string]>;
