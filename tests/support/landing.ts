import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { World } from "./world.ts";

/** One session for each shell line, run by the test agent. Gives their ids in order. */
export async function sessionsFor({ giga }: World, edits: string[], ...flags: string[]): Promise<string[]> {
  const runs = await Promise.all(edits.map((edit) => giga.run("test", `@sneak ${edit}`, ...flags)));
  return runs.map(({ sessionId }) => sessionId);
}

/** A command that notes each time that it is run, outside any worktree. */
export function counter({ root }: World, name: string) {
  const file = join(root, `${name}.count`);
  return {
    file,
    command: `echo >> ${file}`,
    count: () => (existsSync(file) ? readFileSync(file, "utf8").length : 0),
  };
}

export const statusesOf = ({ items }: { items: { status: string }[] }): string[] => items.map(({ status }) => status);
