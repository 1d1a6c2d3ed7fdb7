import { stripVTControlCharacters } from "node:util";
import { settlesWithin } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { findExecutable } from "../../core/paths.ts";
import { keepEnd, listOf } from "../../core/text.ts";
import { readSlot } from "../flows/slots.ts";
import type { Confirmation, Installation, IntegrationDeps } from "../models.ts";

const LIST_MS = 60_000;

async function ownList(
  { spawn, folder }: IntegrationDeps,
  command: string[],
  root: string | null,
  env: Environment,
): Promise<string> {
  const child = spawn(command, { cwd: root ?? folder.scratch, env });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output = keepEnd(output + text, 2 ** 22);
    });
  }
  child.stdin.end();
  await settlesWithin(child.exited, LIST_MS);
  await child.stop();
  return output;
}

/** Looks at the files, and then asks each agent's own command. Some agents start their MCP servers for that. */
export async function confirmInstallation(
  deps: IntegrationDeps,
  { name, kind, root, agents, placements }: Installation,
  env: Environment,
): Promise<Confirmation[]> {
  const absent: string[] = [];
  for (const { slot } of placements) if ((await readSlot(slot)) === undefined) absent.push(slot.path);
  return Promise.all(
    agents.map(async (agent): Promise<Confirmation> => {
      if (absent.length > 0) return { agent, status: "missing", detail: `It is not in ${listOf(absent)}.` };
      const { command = [], installs } = deps.agents().find(({ id }) => id === agent) ?? {};
      const args = installs?.lists[kind];
      if (!args || !findExecutable(command[0] ?? "", env.PATH)) {
        return { agent, status: "in-place", detail: "Its files are in place." };
      }
      const line = [...command, ...args];
      const isListed = new RegExp(`(?<![\\w/-])${name}(?![\\w/-])`).test(
        stripVTControlCharacters(await ownList(deps, line, root, env)),
      );
      const detail = `\`${line.join(" ")}\` ${isListed ? "lists it." : `does not list it.${root ? " The agent may not trust this project yet." : ""}`}`;
      return { agent, status: isListed ? "confirmed" : "missing", detail };
    }),
  );
}
