import type { ChildProcess } from "node:child_process";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect as connectHttp2, constants, createSecureServer } from "node:http2";
import { type AddressInfo, connect, createServer as createTcpServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { readTextIfPresent } from "../../src/core/files.ts";
import { createPortAllocator } from "../../src/projects/workspace/ports.ts";
import { createWorld, type World } from "./world.ts";

export const freePort = createPortAllocator();

/** Temporal's own development server, with its state in a file. */
export async function startTemporal() {
  const home = mkdtempSync(join(tmpdir(), "temporal-"));
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const cli = (...args: string[]) =>
    promisify(execFile)(process.env.TEMPORAL_CLI, [...args, "--address", address], { env: { HOME: home } });
  let server: ChildProcess;
  async function start() {
    server = spawn(
      process.env.TEMPORAL_CLI,
      [
        "server",
        "start-dev",
        "--headless",
        "--ip",
        "127.0.0.1",
        "--port",
        String(port),
        "--db-filename",
        join(home, "state.db"),
      ],
      { env: { HOME: home }, stdio: "ignore" },
    );
    while (!(await cli("operator", "namespace", "describe", "--namespace", "default").catch(() => false)))
      await sleep(200, server.exitCode === null || Promise.reject(new Error("Temporal ended.")));
  }
  const kill = async () => server.kill("SIGKILL") && once(server, "exit");
  await start();
  return { address, cli, start, kill, close: () => kill().then(() => rmSync(home, { recursive: true })) };
}

/** Stands before Temporal as its hosted service does: over TLS, and only for callers with the key. */
export async function guardTemporal(temporal: { address: string }, tls: object, key: string) {
  const behind = connectHttp2(`http://${temporal.address}`).on("error", () => {});
  const server = createSecureServer(tls).on("stream", (near, headers) => {
    near.on("error", () => {});
    if (headers.authorization !== `Bearer ${key}`) {
      return near.respond({ "content-type": "application/grpc", "grpc-status": "16" }, { endStream: true });
    }
    const far = behind.request({ ...headers, ":scheme": "http" }).on("error", () => near.destroy());
    let trailers = {};
    far.on("trailers", (given) => {
      trailers = given;
    });
    far.on("response", (answer) => {
      if (near.destroyed) return;
      if ("grpc-status" in answer) return near.respond(answer, { endStream: true });
      near.respond(answer, { waitForTrailers: true });
      far.pipe(near.on("wantTrailers", () => near.sendTrailers(trailers)));
    });
    near.on("close", () => far.close(constants.NGHTTP2_CANCEL)).pipe(far);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const close = () => void server.close() ?? behind.destroy();
  return { address: `localhost:${(server.address() as AddressInfo).port}`, close };
}

/** A TCP relay that a test can cut and mend. */
async function startLink(target: () => string | undefined) {
  const sockets = new Set();
  let isCut = false;
  const server = createTcpServer((near) => {
    const address = target();
    if (!address) return void near.destroy();
    const far = connect(Number(address.split(":").at(-1)), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.on("error", () => {}).on("close", () => to.destroy()));
      from.pipe(to);
    }
    if (isCut) near.destroy();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  function cut(now = true) {
    isCut = now;
    if (now) for (const socket of sockets) socket.destroy();
  }
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, cut };
}

/** Makes a world a hub. Each of its workers has a home, data folder and model of its own. */
export function makeHub(hub: World, temporal: { address: string }, { heartbeat = 8, service = "", cluster = "" } = {}) {
  hub.configure(`[cluster]\ntemporal = "${temporal.address}"\nheartbeat_seconds = ${heartbeat}\n${cluster}`, service);
  const workers: World[] = [];
  // A worker can outlive the hub's folder by a moment, and still calls. To throw then would fail the run outside any test.
  const hubAddress = () => JSON.parse(readTextIfPresent(join(hub.data, "service.json")) ?? "{}").url;
  return {
    async addWorker(name: string, { labels = ["pool"], slots = 2, env = {} } = {}) {
      const world = await createWorld();
      workers.push(world);
      const { token } = await hub.giga.json(["worker", "add", name]);
      const links = {
        hub: await startLink(hubAddress),
        temporal: await startLink(() => temporal.address),
      };
      async function start() {
        const args = [
          "worker",
          "--hub",
          `http://${links.hub.address}`,
          "--temporal",
          links.temporal.address.replace("127.0.0.1", temporal.address.split(":")[0]),
          "--slots",
          String(slots),
          ...labels.flatMap((label) => ["--label", label]),
        ];
        const process = world.giga.start(args, {
          cwd: world.root,
          env: { GIGALOOM_WORKER_TOKEN: token, WORKER: name, ...env },
        });
        await Promise.race([
          once(process.child.stdout, "data"),
          process.done.then(({ stderr }) => Promise.reject(new Error(stderr))),
        ]);
        return process;
      }
      return { world, token, links, start, process: await start() };
    },
    close: () => Promise.all(workers.map((world) => world.close())),
  };
}
