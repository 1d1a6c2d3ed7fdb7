import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFile } from "./agents.ts";
import { newId } from "./model/script.ts";
import type { World } from "./world.ts";

/** Fills the data folder with copies of one real session, as if they had been made a minute apart. */
export async function seedHistory(world: World, count: number): Promise<string[]> {
  const { giga } = world;
  const run = await giga.run("echo", "Fix the failing test in the cart");
  await giga.exec(["service", "stop"]);
  const originals = ["manifest.json", "events.jsonl"].map(
    (name) => [name, readFileSync(join(world.folderOf(run.sessionId), name), "utf8")] as const,
  );
  const ids = Array.from({ length: count - 1 }, (_, index) => {
    const sessionId = newId("ses");
    const runId = newId("run");
    const time = new Date(Date.parse(run.createdAt) - (index + 1) * 60_000).toISOString();
    for (const [name, text] of originals) {
      writeFile(
        join(world.folderOf(sessionId), name),
        text
          .replaceAll(run.sessionId, sessionId)
          .replaceAll(run.id, runId)
          .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, time),
      );
    }
    return sessionId;
  });
  rmSync(join(world.data, "read-model.sqlite"));
  await giga.exec(["ps"]);
  await giga.exec(["service", "stop"]);
  return ids;
}

/** A figure from `/proc/PID/status` or `/proc/PID/io`. */
export function processFigure(pid: number | undefined, file: "status" | "io", name: string): number {
  return Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/${file}`, "utf8"))?.[1]);
}
