import { AGENTS } from "./agents.ts";
import { API } from "./api.ts";
import { AUTOMATION } from "./automation.ts";
import { CLI } from "./cli.ts";
import { COMMANDS } from "./commands.ts";
import { COMPLAINT } from "./complaint.ts";
import { DELEGATION } from "./delegation.ts";
import { DOCTOR } from "./doctor.ts";
import { EVALS } from "./evals.ts";
import { FINDINGS } from "./findings.ts";
import { FORGES } from "./forges.ts";
import { GENERAL } from "./general.ts";
import { GIT } from "./git.ts";
import { INPUT } from "./input.ts";
import { INTEGRATIONS } from "./integrations.ts";
import { LANDING } from "./landing.ts";
import { LIMITS } from "./limits.ts";
import { LISTS } from "./lists.ts";
import { MCP } from "./mcp.ts";
import { NATIVE } from "./native.ts";
import { OFFERS } from "./offers.ts";
import { PLANS } from "./plans.ts";
import { PROJECTS } from "./projects.ts";
import { PROVIDERS } from "./providers.ts";
import { PUBLISHING } from "./publishing.ts";
import { RECEIPTS } from "./receipts.ts";
import { REHEARSAL } from "./rehearsal.ts";
import { REVIEW } from "./review.ts";
import { RUNS } from "./runs.ts";
import { RUNTIME } from "./runtime.ts";
import { SANDBOX } from "./sandbox.ts";
import { SCHEDULES } from "./schedules.ts";
import { SESSIONS } from "./sessions.ts";
import { SKILLS } from "./skills.ts";
import { SYSTEM } from "./system.ts";
import { TASKS } from "./tasks.ts";
import { TEAM } from "./team.ts";
import { TIDYING } from "./tidying.ts";
import { WARNINGS } from "./warnings.ts";
import { WORKERS } from "./workers.ts";
import { WORKFLOWS } from "./workflows.ts";

export const CATALOG = {
  ...AGENTS,
  ...API,
  ...AUTOMATION,
  ...CLI,
  ...COMMANDS,
  ...COMPLAINT,
  ...DELEGATION,
  ...DOCTOR,
  ...EVALS,
  ...FINDINGS,
  ...FORGES,
  ...GENERAL,
  ...GIT,
  ...INPUT,
  ...INTEGRATIONS,
  ...LANDING,
  ...LIMITS,
  ...LISTS,
  ...MCP,
  ...NATIVE,
  ...OFFERS,
  ...PLANS,
  ...PROJECTS,
  ...PROVIDERS,
  ...PUBLISHING,
  ...RECEIPTS,
  ...REHEARSAL,
  ...REVIEW,
  ...RUNS,
  ...RUNTIME,
  ...SANDBOX,
  ...SCHEDULES,
  ...SESSIONS,
  ...SKILLS,
  ...SYSTEM,
  ...TASKS,
  ...TEAM,
  ...TIDYING,
  ...WARNINGS,
  ...WORKERS,
  ...WORKFLOWS,
};
