import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { Slug } from "./profiles.ts";

/** An account is a folder that an agent keeps its own login in. Nothing here reads what it puts there. */
export interface Accounts {
  list(agent: string): string[];
  folderOf(agent: string, name: string): string;
  add(agent: string, name: string): void;
  remove(agent: string, name: string): void;
}

export function createAccounts(root: string): Accounts {
  const list = (agent: string): string[] =>
    existsSync(join(root, agent)) ? readdirSync(join(root, agent)).filter((name) => Slug.safeParse(name).success) : [];
  function folderOf(agent: string, name: string): string {
    if (list(agent).includes(name)) return join(root, agent, name);
    throw new GigaError("not_found", say("providers.unknownAccount", { agent, name }));
  }
  return {
    list,
    folderOf,
    add: (agent, name) => void mkdirSync(join(root, agent, Slug.parse(name)), { recursive: true, mode: 0o700 }),
    remove: (agent, name) => rmSync(folderOf(agent, name), { recursive: true }),
  };
}
