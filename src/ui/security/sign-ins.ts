import * as z from "zod";
import { GigaError } from "../../core/errors.ts";
import { openJsonStore } from "../../core/json-store.ts";
import { say } from "../../core/messages/say.ts";
import { newToken, sha256 } from "../../core/security.ts";
import type { Application } from "../container.ts";
import type { User } from "./access.ts";

export const SIGN_IN_SECONDS = 12 * 60 * 60;

const SignIn = z.object({ digest: z.string(), name: z.string(), expires: z.number() });

type Person = NonNullable<User["person"]>;

/** The team's browsers. A role is read from config.toml for each request, so a change there holds at once. */
export interface SignIns {
  /** Gives the secret for a cookie, or nothing when none of these names has a role. */
  admit(names: readonly string[]): string | undefined;
  recognize(secret: string): User | undefined;
  list(): Person[];
  revoke(name: string): void;
  /** Cuts the streams and sockets of those whose sign-in has ended, or whose role has changed. */
  sweep(): void;
}

export function createSignIns({
  folder,
  clock,
  userConfig,
}: Pick<Application, "folder" | "clock" | "userConfig">): SignIns {
  const store = openJsonStore(folder.signIns, z.array(SignIn), []);
  const connected = new Map<string, { digest: string; role: string; controller: AbortController }>();
  const current = () => store.read().filter(({ expires }) => expires > clock.now());

  function personNamed(name: string | undefined): Person | undefined {
    const { operators, viewers } = userConfig().team;
    const isIn = (list: string[]): boolean =>
      list.some((listed) => listed === name || (listed.includes("@") && listed.toLowerCase() === name));
    if (!name) return undefined;
    if (isIn(operators)) return { name, role: "operator" };
    return isIn(viewers) ? { name, role: "viewer" } : undefined;
  }

  const personWith = (digest: string): Person | undefined =>
    personNamed(current().find((signIn) => signIn.digest === digest)?.name);

  function sweep(): void {
    for (const [key, { digest, role, controller }] of connected) {
      if (personWith(digest)?.role === role) continue;
      connected.delete(key);
      controller.abort();
    }
  }

  return {
    sweep,
    admit(names) {
      const name = names.find(personNamed);
      const secret = newToken();
      if (name) {
        store.write([...current(), { digest: sha256(secret), name, expires: clock.now() + SIGN_IN_SECONDS * 1000 }]);
      }
      return name && secret;
    },
    recognize(secret) {
      const digest = sha256(secret);
      const person = personWith(digest);
      if (!person) return undefined;
      const link = connected.get(digest + person.role) ?? {
        digest,
        role: person.role,
        controller: new AbortController(),
      };
      connected.set(digest + person.role, link);
      return { kind: "user", person, signedOut: link.controller.signal };
    },
    list: () => [...new Set(current().map(({ name }) => name))].flatMap((name) => personNamed(name) ?? []),
    revoke(name) {
      const others = current().filter((signIn) => signIn.name !== name && signIn.name !== name.toLowerCase());
      if (others.length === current().length) {
        throw new GigaError("not_found", say("team.notSignedIn", { name }));
      }
      store.write(others);
      sweep();
    },
  };
}
