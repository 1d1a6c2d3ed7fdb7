import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import type { Spawn } from "../../contracts/processes.ts";
import type { AgentHome } from "../../contracts/sandbox.ts";
import { findExecutable } from "../../core/paths.ts";
import { dialLoopback } from "./inbound.ts";
import type { Confinement, ConfinementRequest, Grant, Layout } from "./models.ts";
import { createProxy, proxyVariables } from "./proxy.ts";

export const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

// Users and groups, logs, notifications, and the keychain that holds certificates and an agent's login.
const SERVICES = [
  "com.apple.bsd.dirhelper",
  "com.apple.logd",
  "com.apple.SecurityServer",
  "com.apple.securityd.xpc",
  "com.apple.system.logger",
  "com.apple.system.notification_center",
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
];

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read user-preference-read ipc-posix-shm ipc-posix-sem pseudo-tty)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow process-info* signal (target same-sandbox))
(allow mach-lookup ${SERVICES.map((name) => `(global-name "${name}")`).join(" ")})
(allow file-read*)
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd"))
(allow network-bind network-inbound (local ip "localhost:*"))`;

const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

function rulesFor({ path, access, standIn }: Grant): string {
  const where = `(subpath ${quoted(path)})`;
  // Seatbelt cannot show one file in the place of another, so the real one stays as it is.
  if (access === "write" && !standIn) return `(allow file-read-data file-write* ${where})`;
  // A hidden folder can still be passed through, on the way to a worktree inside it.
  if (access === "hidden") return `(deny file-read-data file-write* ${where})`;
  return `(allow file-read-data ${where}) (deny file-write* ${where})`;
}

/** Seatbelt cannot give a folder a private side, so the agent's working files are its real ones. */
async function grantsFor(home: AgentHome): Promise<Grant[]> {
  const present = await readdir(home.path).catch((): string[] => []);
  const working = [...present, ...home.private].filter((name) => home.private.some((start) => name.startsWith(start)));
  return [
    { path: home.path, access: "read" },
    ...Object.values(home.copies ?? {}).map((path): Grant => ({ path, access: "read" })),
    ...working.map((name): Grant => ({ path: join(home.path, name), access: "write" })),
  ];
}

/** In a profile the last rule that matches wins, so the deepest paths come last. */
export async function seatbeltProfile(layout: Layout, temporary: string, ports: readonly number[]): Promise<string> {
  const homes = await Promise.all(layout.agentHomes.map(grantsFor));
  const grants: Grant[] = [
    ...layout.grants,
    ...homes.flat(),
    ...layout.agentState,
    { path: temporary, access: "write" },
  ];
  const hidden = grants.filter(({ access }) => access === "hidden");
  const revealed = layout.needed.filter((path) => hidden.some((grant) => path.startsWith(`${grant.path}/`)));
  grants.push(...revealed.map((path): Grant => ({ path, access: "read" })));
  grants.sort((one, other) => one.path.length - other.path.length);
  const network = ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`);
  return [BASE, ...grants.map(rulesFor), ...network].join("\n");
}

/** macOS. It has no private network, so only the proxy and the session's own port can be reached directly. */
export async function confineWithSeatbelt(request: ConfinementRequest): Promise<Confinement> {
  const { program, layout, network, scratch, spawn, serves = 0 } = request;
  const proxy = network && createProxy(network);
  const listener = createServer((socket) => (proxy ? proxy.serve(socket) : socket.destroy()));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address() as AddressInfo;
  const direct = network?.directPorts ?? [];
  const profile = await seatbeltProfile(layout, scratch, [port, ...direct]);
  const unproxied = direct.flatMap((one) => [`localhost:${one}`, `127.0.0.1:${one}`]).join();

  const confined: Spawn = ([name = "", ...args], { cwd, env }) =>
    spawn([program, "-p", profile, findExecutable(name, env.PATH) ?? name, ...args], {
      cwd,
      env: { ...env, TMPDIR: scratch, ...proxyVariables(port, unproxied) },
    });

  return {
    spawn: confined,
    dial: () => dialLoopback(serves),
    close() {
      listener.close();
      proxy?.close();
    },
  };
}
