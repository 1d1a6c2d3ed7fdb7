export { type Client, createClient } from "./cli/api.ts";
export type { SessionEvent } from "./contracts/events.ts";
export type { Run, RunRequest } from "./contracts/execution.ts";
export type { InboxItem } from "./contracts/permissions.ts";
export { GigaError } from "./core/errors.ts";
export type { Session } from "./sessions/api.ts";
export type { RouteInput, RouteName, RouteReply } from "./ui/api.ts";
