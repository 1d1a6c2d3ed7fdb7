import { createRootRoute, createRoute, createRouter, lazyRouteComponent } from "@tanstack/react-router";
import { CompassIcon } from "lucide-react";
import { INSPECTOR_TABS, type SessionView } from "../entities/session/review.ts";
import { StartPage } from "../features/workbench/start-page.tsx";
import { t } from "../shared/lib/preferences.ts";
import { PageFrame } from "../shared/ui/layout.tsx";
import { Empty, Problem } from "../shared/ui/states.tsx";
import { Shell } from "./shell.tsx";

const root = createRootRoute({ component: Shell });
const getParentRoute = () => root;

/** An address's parameters, of which only these are kept, as text. */
const texts =
  <Name extends string>(...names: Name[]) =>
  (search: Record<string, unknown>): { [Key in Name]?: string | undefined } =>
    Object.fromEntries(
      names.map((name) => [name, search[name] === undefined ? undefined : String(search[name])]),
    ) as Record<Name, string>;

function sessionView(search: Record<string, unknown>): SessionView {
  return {
    ...texts("run", "file")(search),
    tab: [...INSPECTOR_TABS, "none" as const].find((tab) => tab === search.tab),
    terminal: search.terminal === true || undefined,
    scope: (["session", "turn"] as const).find((scope) => scope === search.scope),
  };
}

const routeTree = root.addChildren([
  createRoute({ getParentRoute, path: "/", component: StartPage, validateSearch: texts("project") }),
  createRoute({
    getParentRoute,
    path: "/sessions/$id",
    component: lazyRouteComponent(() => import("./session-page.tsx"), "SessionPage"),
    validateSearch: sessionView,
  }),
  createRoute({
    getParentRoute,
    path: "/automation",
    validateSearch: texts("section"),
    component: lazyRouteComponent(() => import("../features/automation/automation-page.tsx"), "AutomationPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/automation/$id",
    component: lazyRouteComponent(() => import("../features/automation/started-page.tsx"), "StartedPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/edit",
    validateSearch: texts("project", "path"),
    component: lazyRouteComponent(() => import("../features/automation/editor/editor-page.tsx"), "EditorPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/integrations",
    validateSearch: texts("section"),
    component: lazyRouteComponent(() => import("../features/integrations/integrations-page.tsx"), "IntegrationsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/landings",
    validateSearch: texts("project"),
    component: lazyRouteComponent(() => import("../features/landing/landing-page.tsx"), "LandingPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/tasks",
    validateSearch: texts("section", "task"),
    component: lazyRouteComponent(() => import("./tasks-page.tsx"), "TasksPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/inbox",
    component: lazyRouteComponent(() => import("../features/inbox/inbox-page.tsx"), "InboxPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/runs",
    validateSearch: texts("q", "status", "agent", "project"),
    component: lazyRouteComponent(() => import("../features/runs-center/runs-page.tsx"), "RunsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/runs/$id",
    component: lazyRouteComponent(() => import("../features/runs-center/run-page.tsx"), "RunPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/settings",
    validateSearch: texts("section"),
    component: lazyRouteComponent(() => import("../features/settings/settings-page.tsx"), "SettingsPage"),
  }),
]);

export const createAppRouter = () =>
  createRouter({
    routeTree,
    defaultPreload: "intent",
    defaultNotFoundComponent: () => (
      <PageFrame title="GigaLoom">
        <Empty icon={CompassIcon} title={t("page.missing")} />
      </PageFrame>
    ),
    defaultErrorComponent: ({ error }) => (
      <PageFrame title="GigaLoom">
        <Problem error={{ message: String(error), remedy: t("page.broken") }} />
      </PageFrame>
    ),
  });

declare module "@tanstack/react-router" {
  interface Register {
    router: ReturnType<typeof createAppRouter>;
  }
}
