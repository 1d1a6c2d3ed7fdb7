import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { systemClock } from "../core/clock.ts";
import { settlesWithin } from "../core/concurrency.ts";
import type { DataFolder } from "../core/data-folder.ts";
import { takeReserve } from "../core/disk-reserve.ts";
import { portableEnvironment } from "../core/environment.ts";
import { GigaError, messageOf } from "../core/errors.ts";
import { createLogger } from "../core/instrumentation.ts";
import { say } from "../core/messages/say.ts";
import { absoluteSearchPath } from "../core/paths.ts";
import { readServiceAddress, writeServiceAddress } from "../core/service-address.ts";
import { VERSION } from "../core/version.ts";
import type { WorkOptions } from "../execution/api.ts";
import { acceptSockets, createApp } from "./app.ts";
import { openApplication } from "./container.ts";
import type { Service } from "./routers/route.ts";
import { foreignHeader, loadToken, loopbackGate } from "./security/access.ts";
import { createBrowsers } from "./security/browsers.ts";
import { createSignIns } from "./security/sign-ins.ts";
import { createLifetime } from "./services/lifetime.ts";
import { createReplies } from "./services/replies.ts";
import type { TeamListener } from "./team-listener.ts";

// Lets open streams send the last events of the runs that the stop interrupted.
const FAREWELL_MS = 100;

export interface ServeOptions {
  folder: DataFolder;
  /** Exit when long idle. */
  onDemand: boolean;
  /** Runs without an environment of their own get this process's. */
  shareEnvironment: boolean;
  /** Also serve the team, at HOST:PORT. */
  listen?: string | undefined;
  /** Also take another service's runs. */
  worker?: Omit<WorkOptions, "onReady">;
  onReady(url: string): void;
}

/** Takes the first of these ports that is free; 0 is any. */
async function listen(server: Server, ports: readonly number[]): Promise<string> {
  const [port = 0, ...others] = ports;
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  } catch (error) {
    if (port === 0) throw error;
    return listen(server, others);
  }
}

/** Serves until asked to stop. The caller holds the service lock. */
export async function serve({ folder, onDemand, shareEnvironment, onReady, ...options }: ServeOptions): Promise<void> {
  const clock = systemClock;
  const logger = createLogger((line) => process.stderr.write(line), clock);
  const runEnvironment = shareEnvironment ? portableEnvironment(process.env) : undefined;
  // The service starts programs such as `find` inside worktrees.
  process.env.PATH = absoluteSearchPath(process.env.PATH);
  const application = await openApplication({ folder, clock, logger, processEnv: process.env, runEnvironment });
  const lifetime = createLifetime(application, { onDemand });
  // One run's fault must not end the others, and neither must a log that cannot be written.
  process.stderr.on("error", () => {});
  process.on("uncaughtException", (error) => logger.error("Uncaught", error));
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => lifetime.end(`it got ${signal}`));
  process.on("SIGINT", application.standbys.dismissAll);

  let team: { address: string; opening: Promise<TeamListener> } | undefined;
  const service: Service = {
    ...application,
    lifetime,
    replies: createReplies(),
    browsers: createBrowsers(application),
    signIns: createSignIns(application),
    async listenForTeam(address) {
      team ??= {
        address,
        opening: import("./team-listener.ts").then(({ listenForTeam }) => listenForTeam(service, address)),
      };
      if (team.address !== address) {
        throw new GigaError("conflict", say("team.alreadyServed", { address: team.address }));
      }
      const { origin } = await team.opening.catch((error) => {
        team = undefined;
        throw error;
      });
      lifetime.stayUp();
      return origin;
    },
  };
  const gate = loopbackGate(loadToken(folder), service);
  const api = createApp(service, gate);
  const server = createServer((request, response) => {
    // The gateway has its own keys and error shapes, and every microsecond here is paid on each model call.
    if (!request.url?.startsWith("/gateway/") || foreignHeader(request.headers)) return api(request, response);
    return application.providers.handle(request, response).finally(lifetime.hold());
  });
  acceptSockets(server, service, gate);
  const lastPort = Number(readServiceAddress(folder)?.url.split(":").at(-1)) || 0;
  // The last port comes before any free one, so that an open tab finds the service again.
  const url = await listen(server, [application.userConfig().service.port, lastPort].filter(Boolean));
  application.providers.serveAt(`${url}/gateway`);
  writeServiceAddress(folder, { url, pid: process.pid, version: VERSION });
  logger.info(`GigaLoom ${VERSION} is serving ${url}`);
  application.resume();
  void application.projects.trash.empty();
  takeReserve(folder).catch((error) => logger.error("Could not hold room back on the disk", error));
  const leaving = new AbortController();
  const { listen: address, worker } = options;
  const role = (async () => {
    if (address) await service.listenForTeam(address);
    if (!worker) return onReady(url);
    await application.execution.remote.work({ ...worker, onReady: () => onReady(url) }, leaving.signal);
  })();
  role.catch((error) => lifetime.end(messageOf(error), 0));

  const { reason, graceSeconds } = await lifetime.ended;
  logger.info(`Stopping, because ${reason}`);
  leaving.abort();
  await role.catch(() => {});
  await application.stop(graceSeconds * 1000);
  // Before the connections close, since those who lose theirs read it.
  writeServiceAddress(folder, { url, pid: null, version: VERSION, wasStopped: application.standbys.wereDismissed() });
  const closed = once(server.close(), "close");
  await settlesWithin(closed, FAREWELL_MS);
  server.closeAllConnections();
  (await team?.opening)?.close();
  application.close();
  await role;
}
