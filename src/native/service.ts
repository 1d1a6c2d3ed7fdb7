import type { Environment } from "../core/environment.ts";
import type { Discovery } from "./discovery.ts";
import { type Imported, importConversation } from "./imports.ts";
import type { NativeDeps } from "./models.ts";
import { openTerminals, type Terminals } from "./process/manager.ts";

export interface Native {
  terminals: Terminals;
  history(): Promise<Discovery>;
  import(root: string, env: Environment, typed: string): Promise<Imported>;
}

export async function openNative(deps: NativeDeps): Promise<Native> {
  let discovery: Promise<Discovery> | undefined;
  function history(): Promise<Discovery> {
    discovery ??= import("./discovery.ts").then(({ createDiscovery }) => createDiscovery(deps));
    return discovery;
  }
  return {
    history,
    terminals: await openTerminals(deps),
    async import(root, env, typed) {
      const transcript = await (await history()).transcript(root, env, typed);
      return importConversation(deps.sessions, root, transcript, env);
    },
  };
}
