import { expect } from "vitest";
import type { Task } from "../../src/contracts/tasks.ts";
import type { World } from "./world.ts";

/** Outside the sandbox, the test agent can reach the files by which a test steers it. */
export const TEST_AGENT_FLAGS = ["--agent", "test", "--permissions", "full"];

/** Adds tasks for the test agent. `"b:a"` is the task b, after a. A text without a step is a shell line. */
export async function addTasks({ giga, repo, env }: World, tasks: Record<string, string>): Promise<void> {
  const { call } = await giga.api();
  for (const [name, text] of Object.entries(tasks)) {
    const [id, ...after] = name.split(":");
    const prompt = `Task ${id}\n${text.startsWith("@") ? text : `@sneak ${text}`}`;
    await call("POST /api/tasks", { body: { id, after, prompt, cwd: repo.path, env } });
  }
}

export function statuses({ items }: { items: Task[] }): Record<string, string> {
  return Object.fromEntries(items.map(({ id, status }) => [id, status]));
}

export async function listTasks({ giga, repo }: World): Promise<{ items: Task[] }> {
  return (await giga.api()).call("GET /api/tasks", { query: { cwd: repo.path } });
}

export async function whenTasksAre(world: World, wanted: Record<string, string>): Promise<void> {
  await expect.poll(async () => statuses(await listTasks(world)), { timeout: 60_000 }).toMatchObject(wanted);
}

export const filesOn = ({ repo }: World, branch: string): string[] =>
  repo.git("ls-tree", "-r", "--name-only", branch).split("\n");

/** The steps with which a planner gives this answer. The test agent takes other ones than the scripted model. */
export function saying(answer: object, agent = "test"): string {
  const fields = Object.entries(answer).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const lines = ["```yaml", ...fields, "```"];
  return agent === "test" ? `@pieces ${JSON.stringify([lines.join("\n")])}` : `@say ${lines.join("\n@say ")}`;
}
