import { statSync } from "node:fs";
import type { NativeMessage } from "../contracts/native.ts";
import { opencodeConversations, opencodeDatabase, opencodeMessages } from "./connectors/opencode.ts";
import type { Connector } from "./contracts.ts";
import { CONNECTORS, readHistoryFile } from "./registry.ts";

/** Where one conversation is kept: a file, or rows of a database. */
export interface Source {
  key: string;
  path: string;
  /** Changes when the conversation does. */
  stamp: string;
  read(): Promise<ReturnType<Connector["read"]>>;
}

function fileSources(connector: Connector, home: string, root: string): Source[] {
  return connector.files(home, root).flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return [];
    return {
      key: path,
      path,
      stamp: `${stats.size} ${stats.mtimeMs}`,
      read: () => readHistoryFile(connector, path, root),
    };
  });
}

function opencodeSources(home: string, root: string): Source[] {
  const path = opencodeDatabase(home);
  try {
    return opencodeConversations(path, root).map(({ id, stamp }) => ({
      key: `${path}#${id}`,
      path,
      stamp,
      read: async () => ({ id, messages: opencodeMessages(path, id) ?? [] }),
    }));
  } catch (error) {
    // Like a file that cannot be read, it is then listed as skipped.
    return [{ key: path, path, stamp: "", read: () => Promise.reject(error) }];
  }
}

/** An agent's conversations that may belong to this folder. */
export function sourcesOf(agent: string, home: string, root: string): Source[] {
  const connector = CONNECTORS[agent];
  if (connector) return fileSources(connector, home, root);
  return agent === "opencode" ? opencodeSources(home, root) : [];
}

/** Gives no messages for one that can no longer be read. */
export async function readMessages(agent: string, path: string, id: string): Promise<NativeMessage[]> {
  const connector = CONNECTORS[agent];
  try {
    return connector ? (await readHistoryFile(connector, path)).messages : (opencodeMessages(path, id) ?? []);
  } catch {
    return [];
  }
}
