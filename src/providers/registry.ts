import * as z from "zod";
import { GigaError } from "../core/errors.ts";
import { readTextIfPresent } from "../core/files.ts";
import { openJsonStore } from "../core/json-store.ts";
import { say } from "../core/messages/say.ts";
import { refuseKeysAsNames, refuseSecretsIn } from "../core/secrets.ts";
import { type NewProvider, PRESETS, Provider, type ProviderChanges } from "./profiles.ts";

export interface ProviderRegistry {
  list(): Provider[];
  get(id: string): Provider;
  /** Replaces one with the same id. */
  add(provider: z.infer<typeof NewProvider>): Provider;
  /** Changes only these fields. */
  change(id: string, changes: z.infer<typeof ProviderChanges>): Provider;
  /** Those that fell back on it are left with no fallback. */
  remove(id: string): Provider;
}

export function createProviderRegistry(path: string): ProviderRegistry {
  const store = openJsonStore(path, z.array(Provider), []);
  // The gateway looks a provider up for every request, and this service is the file's only writer.
  let cached: Provider[] | undefined;
  function list(): Provider[] {
    cached ??= store.read();
    return cached;
  }
  function write(providers: Provider[]): void {
    store.write(providers);
    cached = undefined;
  }
  const allBut = (id: string): Provider[] => store.read().filter((other) => other.id !== id);
  function get(id: string): Provider {
    const found = list().find((provider) => provider.id === id);
    if (found) return found;
    throw new GigaError("unknown_provider", say("providers.unknown", { id }));
  }

  function put(provider: Provider): Provider {
    refuseKeysAsNames(Object.values(provider.secret ?? {}).filter((name) => !name.startsWith("/")));
    refuseSecretsIn([provider.baseUrl, provider.authUrl ?? "", provider.proxy ?? ""]);
    if (provider.fallback) get(provider.fallback.split("/")[0] ?? "");
    if (provider.caFile && !readTextIfPresent(provider.caFile)?.includes("BEGIN CERTIFICATE")) {
      throw new GigaError("invalid_input", say("providers.noCertificate", { path: provider.caFile }));
    }
    write([...allBut(provider.id), provider]);
    return provider;
  }

  return {
    list,
    get,
    add({ preset: named, ...given }) {
      // A preset's key must not go to some other address just because the ids match.
      const name = named ?? (given.baseUrl ? "" : given.id);
      const preset = Object.hasOwn(PRESETS, name) ? PRESETS[name] : undefined;
      if (!preset && (named || !given.protocol || !given.baseUrl)) {
        throw new GigaError(
          "invalid_input",
          say("providers.notPreset", { name: name || given.id, presets: Object.keys(PRESETS).join(", ") }),
        );
      }
      return put(Provider.parse({ ...preset, ...given }));
    },
    change(id, changes) {
      const fields = Object.entries({ ...get(id), ...changes }).filter(([, value]) => value !== null);
      return put(Provider.parse(Object.fromEntries(fields)));
    },
    remove(id) {
      const provider = get(id);
      write(
        allBut(id).map((other) => (other.fallback?.startsWith(`${id}/`) ? { ...other, fallback: undefined } : other)),
      );
      return provider;
    },
  };
}
