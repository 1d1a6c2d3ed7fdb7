import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { relative } from "node:path";
import type { Spawn } from "../../contracts/processes.ts";
import { isInside } from "../../core/paths.ts";
import { liesInHome, placeLink } from "./files/home.ts";
import { dialLoopback } from "./inbound.ts";
import type { Confinement, ConfinementRequest, Layout } from "./models.ts";
import { createProxy, withProxy } from "./proxy.ts";
import { seatbeltProfile } from "./seatbelt-profile.ts";

export const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

/** The private home cannot stand at the real one's path here, so it has a link to each thing that is shown there. */
async function linkIntoHome({ home, grants }: Layout): Promise<void> {
  const shown = grants.filter(
    ({ path, access }) => access === "read" && path !== home.path && isInside(home.path, path),
  );
  for (const { path } of shown.filter((grant) => liesInHome(grants, home, grant.path))) {
    await placeLink(home.folder, relative(home.path, path), path);
  }
}

/** macOS. It has no private network, so only the proxy and the session's own port can be reached directly. */
export async function confineWithSeatbelt(request: ConfinementRequest): Promise<Confinement> {
  const { program, layout, network, scratch, spawn, serves = 0 } = request;
  const proxy = network && createProxy(network);
  const listener = createServer((socket) => (proxy ? proxy.serve(socket) : socket.destroy()));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address() as AddressInfo;
  const direct = network?.directPorts ?? [];
  await linkIntoHome(layout);
  const profile = seatbeltProfile(layout, scratch, [port, ...direct]);
  const unproxied = direct.flatMap((one) => [`localhost:${one}`, `127.0.0.1:${one}`]).join();

  // A built-in agent finds its settings and its keychain through the real home.
  const HOME = layout.agentHomes.length > 0 ? layout.home.path : layout.home.folder;

  const confined: Spawn = (command, { cwd, env }) =>
    spawn([program, "-p", profile, ...command], {
      cwd,
      env: withProxy({ ...env, HOME, TMPDIR: scratch }, port, unproxied),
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
