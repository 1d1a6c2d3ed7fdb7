export { runService } from "./main.ts";
export type { RouteInput, RouteName, RouteReply } from "./routers/table.ts";
export { tryServiceLock } from "./services/lock.ts";
export const loadRoutes = () => import("./routers/table.ts");
