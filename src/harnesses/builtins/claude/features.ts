import { text } from "node:stream/consumers";
import type { AgentFacts, Harness, Launch } from "../../../contracts/harness.ts";

// The flags of every start are left out: without one of those, it does not start at all.
const FLAGS = {
  "--resume": "resuming a conversation",
  "--session-id": "every run",
  "--model": "--model",
  "--effort": "--effort",
  "--mcp-config": "--mcp",
  "--settings": "--provider",
  "--setting-sources": "projects that are not trusted",
};

export async function claudeFeatures({ command }: Harness, launch: Launch): Promise<AgentFacts["features"]> {
  const help = (await text(launch.spawn([...command, "--help"], launch).stdout)).split(/[\s,]+/);
  return Object.entries(FLAGS).map(([name, neededFor]) => ({ name, neededFor, present: help.includes(name) }));
}
