import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { AGENTS_BIN } from "../tests/support/agents.ts";
import { processFigure } from "../tests/support/history.ts";
import { GIGA, type World } from "../tests/support/world.ts";
import type { Measurement } from "./measure.ts";

const keepAlive = new Agent({ keepAlive: true });

export interface Served {
  pid: number;
  url: string;
  headers: Record<string, string>;
  /** Milliseconds from the start of the process to its first list of sessions. */
  startMs: number;
  /** Resolves with the milliseconds that the whole answer took. */
  time(path: string, method?: string): Promise<number>;
  memoryMb(figure?: "VmRSS" | "VmHWM"): number;
  stop(): Promise<unknown>;
}

async function serve(
  [program = "", ...args]: string[],
  world: World,
  listPath: string,
  headersOf: () => Record<string, string>,
): Promise<Served> {
  const began = performance.now();
  const child = spawn(program, args, { cwd: world.repo.path, env: world.env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  let url = "";
  for await (const line of createInterface({ input: child.stdout })) {
    url = /http:\/\/\S+/.exec(line)?.[0] ?? "";
    if (url) break;
  }
  const headers = headersOf();
  const time = (path: string, method = "GET") =>
    new Promise<number>((resolve, reject) => {
      const sent = performance.now();
      request(url + path, { method, headers, agent: keepAlive }, (answer) => {
        answer
          .resume()
          .on("end", () =>
            answer.statusCode === 200
              ? resolve(performance.now() - sent)
              : reject(new Error(`${path}: ${answer.statusCode}`)),
          );
      })
        .on("error", reject)
        .end();
    });
  await time(listPath);
  const startMs = performance.now() - began;
  return {
    pid: child.pid ?? 0,
    url,
    headers,
    startMs,
    time,
    memoryMb: (figure = "VmRSS") => processFigure(child.pid, "status", figure) / 1024,
    stop() {
      child.kill();
      return exited;
    },
  };
}

export const serveGiga = (world: World): Promise<Served> =>
  serve(
    ["/bin/sh", "-c", 'exec "$0" "$1" service run 2>/dev/null', process.execPath, GIGA],
    world,
    "/api/sessions",
    () => ({
      authorization: `Bearer ${readFileSync(join(world.data, "token"), "utf8").trim()}`,
    }),
  );

export const serveOpenCode = (world: World): Promise<Served> =>
  serve(
    [join(AGENTS_BIN, "opencode"), "serve", "--port", "0", "--hostname", "127.0.0.1"],
    world,
    "/session",
    () => ({}),
  );

export async function timeStart(start: () => Promise<Served>): Promise<number> {
  const service = await start();
  await service.stop();
  return service.startMs;
}

export const ratio = (
  label: string,
  unit: string,
  value: number,
  baseline: [label: string, value: number],
  atMost: number,
): Measurement => ({
  label,
  unit,
  value,
  baseline: { label: baseline[0], value: baseline[1] },
  target: { atMost },
});
