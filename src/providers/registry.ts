import * as z from "zod";
import { GigaError } from "../core/errors.ts";
import { readTextIfPresent } from "../core/files.ts";
import { openJsonStore } from "../core/json-store.ts";
import { type NewProvider, PRESETS, Provider } from "./profiles.ts";

export interface ProviderRegistry {
  list(): Provider[];
  get(id: string): Provider;
  /** Replaces one with the same id. */
  add(provider: z.infer<typeof NewProvider>): Provider;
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
  function replace(id: string, entries: Provider[]): void {
    store.write([...store.read().filter((other) => other.id !== id), ...entries]);
    cached = undefined;
  }
  function get(id: string): Provider {
    const found = list().find((provider) => provider.id === id);
    if (found) return found;
    throw new GigaError("unknown_provider", {
      message: `There is no provider named ${id}.`,
      remedy: `See \`giga provider list\`, or add it with \`giga provider add ${id}\`.`,
    });
  }

  return {
    list,
    get,
    add({ preset: named, ...given }) {
      // A preset's key must not go to some other address just because the ids match.
      const name = named ?? (given.baseUrl ? "" : given.id);
      const preset = Object.hasOwn(PRESETS, name) ? PRESETS[name] : undefined;
      if (!preset && (named || !given.protocol || !given.baseUrl)) {
        throw new GigaError("invalid_input", {
          message: `${name || given.id} is no preset, so it needs --protocol and --base-url.`,
          remedy: `The presets are ${Object.keys(PRESETS).join(", ")}.`,
        });
      }
      const provider = Provider.parse({ ...preset, ...given });
      if (provider.fallback) get(provider.fallback.split("/")[0] ?? "");
      if (provider.caFile && !readTextIfPresent(provider.caFile)?.includes("BEGIN CERTIFICATE")) {
        throw new GigaError("invalid_input", {
          message: `${provider.caFile} holds no PEM certificate.`,
          remedy: "Convert it with `openssl x509 -inform der`.",
        });
      }
      replace(provider.id, [provider]);
      return provider;
    },
    remove(id) {
      const provider = get(id);
      replace(id, []);
      return provider;
    },
  };
}
