import { dirname, join } from "node:path";
import * as z from "zod";
import type { Environment } from "../../../core/environment.ts";
import { parseJson } from "../../../core/json-codec.ts";
import { parseJsonc } from "../../../core/jsonc.ts";
import { pathsFrom } from "../../sdk/named-files.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";
import { foldersOf } from "./folders.ts";

const text = z.string().optional();
const texts = z.array(z.string().catch("")).default([]);

const Options = z.looseObject({ baseURL: text, apiKey: text, region: text, profile: text, location: text });
const Settings = z.looseObject({
  model: text,
  enabled_providers: z.array(z.string()).optional(),
  provider: z.record(z.string(), z.object({ env: texts, options: Options.default({}) })).default({}),
  instructions: texts,
  plugin: texts,
  skills: z.object({ paths: texts }).catch({ paths: [] }),
});

export interface OwnSettings extends z.infer<typeof Settings> {
  /** Where its relative paths start. */
  folder: string | undefined;
}

/** The user's own settings, the strongest last. A worktree's are left out, since the agent could have written them. */
export function opencodeSettings(env: Environment): OwnSettings[] {
  const inFolder = (folder: string): string[] => ["opencode.json", "opencode.jsonc"].map((name) => join(folder, name));
  const files = [
    ...inFolder(foldersOf(env).config),
    ...pathsFrom([env.OPENCODE_CONFIG], env),
    ...pathsFrom(["~/.opencode", env.OPENCODE_CONFIG_DIR], env).flatMap(inFolder),
  ];
  const stored = files.flatMap((file) => {
    const settings = readOwnSettings(file, (written) => parseJsonc(file, written), Settings);
    return settings ? { ...settings, folder: dirname(file) } : [];
  });
  const inline = Settings.safeParse(parseJson(env.OPENCODE_CONFIG_CONTENT ?? "")).data;
  return inline ? [...stored, { ...inline, folder: undefined }] : stored;
}

/** What stands in each `{env:NAME}` or `{file:PATH}` anywhere in some settings. */
export function referencesIn(settings: unknown, kind: "env" | "file"): string[] {
  const references = JSON.stringify(settings).matchAll(/\{(env|file):([^}]+)\}/g);
  return [...references].flatMap(([, found, name]) => (found === kind && name) || []);
}
