import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { GigaError, whyOf } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { acceptSockets, createApp } from "./app.ts";
import type { Service } from "./routers/route.ts";
import { teamGate } from "./security/team-gate.ts";

const SWEEP_MS = 2000;

export interface TeamListener {
  origin: string;
  close(): void;
}

/** A listener of its own, so that nothing which loopback allows, such as the gateway, is reachable through it. */
export async function listenForTeam(service: Service, address: string): Promise<TeamListener> {
  const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(address) ?? [];
  if (!host) {
    throw new GigaError("invalid_input", say("team.wrongAddress", { address }));
  }
  const { origin, issuer, client_id, ...team } = service.userConfig().team;
  if (!origin || !issuer || !client_id) {
    throw new GigaError("invalid_config", say("team.notConfigured"));
  }
  const gate = await teamGate(service, { ...team, origin, issuer, client_id });
  const handle = createApp(service, gate);
  try {
    const server = team.tls_cert
      ? createSecureServer(
          { cert: readFileSync(team.tls_cert), key: readFileSync(team.tls_key ?? team.tls_cert) },
          handle,
        )
      : createServer(handle);
    acceptSockets(server, service, gate);
    await once(server.listen(Number(port), host), "listening");
    const sweeping = setInterval(service.signIns.sweep, SWEEP_MS).unref();
    return {
      origin,
      close() {
        clearInterval(sweeping);
        server.close().closeAllConnections();
      },
    };
  } catch (error) {
    throw new GigaError("invalid_config", say("team.cannotServe", { address, cause: whyOf(error) }));
  }
}
