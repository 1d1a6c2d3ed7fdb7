import { expect } from "vitest";
import type { InboxItem } from "../../src/contracts/permissions.ts";
import type { World } from "./world.ts";

/** Writes files under `.giga/` and trusts the project. */
export async function define({ repo, giga }: World, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(files)) repo.write(`.giga/${name}.yaml`, text);
  await giga.json(["project", "trust"]);
}

/** An agent that runs this shell command whatever it is asked. */
export const agentThat = (command: string): string =>
  `harness: test\ninstructions: ${JSON.stringify(`@sneak ${command}`)}\n`;

export async function nextRequest({ giga }: World): Promise<InboxItem> {
  await expect.poll(async () => (await giga.json(["inbox"])).items.length).toBeGreaterThan(0);
  return (await giga.json(["inbox"])).items[0];
}
