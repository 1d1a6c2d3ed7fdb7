import type { Run } from "../../src/contracts/execution.ts";
import type { World } from "./world.ts";

/** The run as it was when it first paused at a usage limit. */
export async function whenPaused(giga: World["giga"], run: Run): Promise<Run> {
  const { data } = await giga.nextEvent(run, (event) => event.type === "run.status" && Boolean(event.data.resumesAt));
  return { ...run, ...data };
}
