import type * as z from "zod";
import { activityRoutes } from "./activity.ts";
import { approvalRoutes } from "./approvals.ts";
import { arenaRoutes } from "./arenas.ts";
import { automationRoutes } from "./automations.ts";
import { backlogRoutes } from "./backlog.ts";
import { cockpitRoutes } from "./cockpit.ts";
import { commandRoutes } from "./commands.ts";
import { commentRoutes } from "./comments.ts";
import { contextRoutes } from "./context.ts";
import { definitionRoutes } from "./definitions.ts";
import { delegationRoutes } from "./delegation.ts";
import { evaluationRoutes } from "./evaluations.ts";
import { harnessRoutes } from "./harnesses.ts";
import { historyRoutes } from "./history.ts";
import { integrationRoutes } from "./integrations.ts";
import { landingRoutes } from "./landings.ts";
import { maintenanceRoutes } from "./maintenance.ts";
import { mcpRoutes } from "./mcp.ts";
import { nativeRoutes } from "./native.ts";
import { previewRoutes } from "./previews.ts";
import { projectFileRoutes } from "./project-files.ts";
import { projectRoutes } from "./projects.ts";
import { providerRoutes } from "./providers.ts";
import { publishingRoutes } from "./publishing.ts";
import { pullRequestRoutes } from "./pull-requests.ts";
import { reviewRoutes } from "./review.ts";
import type { Route } from "./route.ts";
import { runRoutes } from "./runs.ts";
import { scheduleRoutes } from "./schedules.ts";
import { sdkRoutes } from "./sdk.ts";
import { serviceRoutes } from "./service.ts";
import { sessionRoutes } from "./sessions.ts";
import { settingsRoutes } from "./settings.ts";
import { skillRoutes } from "./skills.ts";
import { taskPlanRoutes } from "./task-plans.ts";
import { taskRoutes } from "./tasks.ts";
import { teamRoutes } from "./team.ts";
import { workbenchRoutes } from "./workbench.ts";
import { workerRoutes } from "./workers.ts";
import { workflowRoutes } from "./workflows.ts";

const TABLE = {
  ...runRoutes,
  ...commandRoutes,
  ...previewRoutes,
  ...sessionRoutes,
  ...reviewRoutes,
  ...commentRoutes,
  ...approvalRoutes,
  ...projectRoutes,
  ...projectFileRoutes,
  ...harnessRoutes,
  ...serviceRoutes,
  ...cockpitRoutes,
  ...workbenchRoutes,
  ...activityRoutes,
  ...settingsRoutes,
  ...maintenanceRoutes,
  ...publishingRoutes,
  ...pullRequestRoutes,
  ...landingRoutes,
  ...taskRoutes,
  ...backlogRoutes,
  ...taskPlanRoutes,
  ...historyRoutes,
  ...contextRoutes,
  ...providerRoutes,
  ...definitionRoutes,
  ...workflowRoutes,
  ...arenaRoutes,
  ...evaluationRoutes,
  ...scheduleRoutes,
  ...automationRoutes,
  ...mcpRoutes,
  ...skillRoutes,
  ...integrationRoutes,
  ...sdkRoutes,
  ...nativeRoutes,
  ...teamRoutes,
  ...workerRoutes,
  ...delegationRoutes,
};

export const ROUTES = Object.entries<Route>(TABLE).map(([name, definition]) => {
  const [method = "", path = ""] = name.split(" ");
  return { method, path, definition };
});

type Table = typeof TABLE;

/** A route as `METHOD /path`. */
export type RouteName = keyof Table;

type Part<Name extends string, Schema> = Schema extends z.ZodUndefined ? unknown : { [Key in Name]: z.input<Schema> };

export type RouteInput<Name extends RouteName> = (Name extends `${string}{id}${string}` ? { id: string } : unknown) &
  Part<"query", NonNullable<Table[Name]["query"]>> &
  Part<"body", NonNullable<Table[Name]["body"]>>;

export type RouteReply<Name extends RouteName> = z.output<Table[Name]["reply"]>;
