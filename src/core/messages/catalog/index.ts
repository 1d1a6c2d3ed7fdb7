import { AGENTS } from "./agents.ts";
import { AUTOMATION } from "./automation.ts";
import { COMMANDS } from "./commands.ts";
import { COMPLAINT } from "./complaint.ts";
import { GENERAL } from "./general.ts";
import { GIT } from "./git.ts";
import { INPUT } from "./input.ts";
import { LANDING } from "./landing.ts";
import { LIMITS } from "./limits.ts";
import { NATIVE } from "./native.ts";
import { PROJECTS } from "./projects.ts";
import { PROVIDERS } from "./providers.ts";
import { REHEARSAL } from "./rehearsal.ts";
import { RUNS } from "./runs.ts";
import { RUNTIME } from "./runtime.ts";
import { SANDBOX } from "./sandbox.ts";
import { SESSIONS } from "./sessions.ts";
import { SYSTEM } from "./system.ts";
import { TIDYING } from "./tidying.ts";
import { WORKERS } from "./workers.ts";

export const CATALOG = {
  ...AGENTS,
  ...AUTOMATION,
  ...COMMANDS,
  ...COMPLAINT,
  ...GENERAL,
  ...GIT,
  ...INPUT,
  ...LANDING,
  ...LIMITS,
  ...NATIVE,
  ...PROJECTS,
  ...PROVIDERS,
  ...REHEARSAL,
  ...RUNS,
  ...RUNTIME,
  ...SANDBOX,
  ...SESSIONS,
  ...SYSTEM,
  ...WORKERS,
  ...TIDYING,
};
