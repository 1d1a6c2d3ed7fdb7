export { type Client, createClient } from "./cli/api.ts";
export type { SessionEvent } from "./contracts/events.ts";
export type { Run, RunRequest } from "./contracts/execution.ts";
export type {
  AgentConnection,
  AgentFacts,
  Capabilities,
  Harness,
  HarnessEvent,
  Launch,
  Turn,
} from "./contracts/harness.ts";
export type { InboxItem } from "./contracts/permissions.ts";
export type { Catalog, InstallTarget, Package } from "./contracts/plugins.ts";
export { OutsideError as GigaError } from "./core/errors.ts";
export type { Plugin, PluginSdk } from "./harnesses/api.ts";
export type { Session } from "./sessions/api.ts";
export type { RouteInput, RouteName, RouteReply } from "./ui/api.ts";
