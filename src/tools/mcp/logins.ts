import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { McpServer } from "../../contracts/extensions.ts";
import { openJsonStore } from "../../core/json-store.ts";

const Login = z.object({
  url: z.string(),
  redirectUrl: z.string(),
  client: z.looseObject({ client_id: z.string() }).optional(),
  tokens: z.looseObject({ access_token: z.string(), token_type: z.string() }).optional(),
});
export type Login = z.infer<typeof Login>;

/** OAuth tokens, which unlike other secrets have to be kept: in a private file for each server, outside backups. */
export interface Logins {
  /** A login counts only for the address that it was made for. */
  read(server: Pick<McpServer, "name" | "url">): Login | undefined;
  write(name: string, login: Login): void;
  forget(name: string): void;
  track(name: string, signingIn: Promise<void>): void;
  finished(name: string): Promise<boolean>;
}

export function createLogins(folder: string): Logins {
  const pending = new Map<string, Promise<void>>();
  const pathOf = (name: string): string => join(folder, `${name}.json`);
  const storeOf = (name: string) => openJsonStore(pathOf(name), Login.nullable(), null);
  return {
    read({ name, url }) {
      const login = storeOf(name).read();
      return login && login.url === url ? login : undefined;
    },
    write: (name, login) => storeOf(name).write(login),
    forget: (name) => rmSync(pathOf(name), { force: true }),
    track: (name, signingIn) => void pending.set(name, signingIn),
    async finished(name) {
      await pending.get(name)?.finally(() => pending.delete(name));
      return storeOf(name).read()?.tokens !== undefined;
    },
  };
}
