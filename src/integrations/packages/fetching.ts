import { chmodSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, isAbsolute, join, relative } from "node:path";
import * as z from "zod";
import type { Origin, Package } from "../../contracts/plugins.ts";
import { download } from "../../core/download.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent } from "../../core/files.ts";
import { parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { installFromNpm } from "../../core/npm.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import { sha256 } from "../../core/security.ts";
import type { IntegrationDeps } from "../models.ts";
import { pathWithin, refusePackage, unpack, writeWithin } from "./archives.ts";
import { copyFolder, filesIn, type PackageStore } from "./store.ts";

const MAX_DOWNLOAD_BYTES = 512 * 2 ** 20;
const CLAUDE_MANIFEST = ".claude-plugin/plugin.json";

export interface FetchOptions {
  env: Environment;
  unverified?: boolean | undefined;
}

export function requireChecksumWaiver(what: string, { unverified }: FetchOptions): void {
  if (!unverified) {
    throw new GigaError("package_refused", say("integrations.noChecksum", { what }));
  }
}

async function downloadChecked(
  origin: { url: string; sha256?: string | undefined },
  options: FetchOptions,
): Promise<Buffer> {
  if (!origin.sha256) requireChecksumWaiver(origin.url, options);
  const content = await download(origin.url, options.env, MAX_DOWNLOAD_BYTES);
  if (origin.sha256 && sha256(content) !== origin.sha256.toLowerCase()) {
    throw refusePackage(say("integrations.wrongChecksum", { url: origin.url }));
  }
  return content;
}

/** Fills the empty `stage`, and gives the folder in it that is the package. */
async function bring(deps: IntegrationDeps, origin: Origin, stage: string, options: FetchOptions): Promise<string> {
  if (origin.type === "npm") return installFromNpm(origin.package, stage, options.env);
  if (origin.type === "git") await deps.fetchCommit(origin.url, origin.ref, stage, options.env);
  else if (origin.type === "archive") await unpack(await downloadChecked(origin, options), stage);
  else if (origin.type === "file") writeWithin(stage, origin.name, await downloadChecked(origin, options));
  else if (origin.type === "files") {
    for (const [name, text] of Object.entries(origin.files)) writeWithin(stage, name, text);
  } else if (existsSync(origin.path)) await copyFolder(origin.path, stage);
  const folder = origin.type === "git" ? pathWithin(stage, origin.path) : stage;
  if (!existsSync(folder) || readdirSync(folder).length === 0) throw refusePackage(say("integrations.noFiles"));
  return folder;
}

function npmProgram(folder: string): string {
  const Manifest = z.object({ bin: z.union([z.string(), z.record(z.string(), z.string())]) });
  const bin = Manifest.safeParse(parseJson(readTextIfPresent(join(folder, "package.json")) ?? "")).data?.bin ?? {};
  const program = typeof bin === "string" ? bin : (bin[basename(folder)] ?? Object.values(bin)[0]);
  if (!program) throw refusePackage(say("integrations.noProgram"));
  return join(folder, program);
}

export interface Fetched {
  content: string;
  /** An agent's, relative to the content. */
  program?: string;
}

/** Fetches and checks a package's files, and runs none of them. */
export async function fetchPackage(
  deps: IntegrationDeps,
  store: PackageStore,
  wanted: Package,
  origin: Origin,
  options: FetchOptions,
): Promise<Fetched> {
  const scratch = mkdtempSync(join(deps.folder.scratch, "package-"));
  try {
    const stage = join(scratch, wanted.name);
    mkdirSync(stage);
    const own = await bring(deps, origin, stage, options);
    // An agent from npm needs the dependencies that lie beside it.
    const folder = wanted.kind === "agent" ? stage : own;
    for (const name of await filesIn(folder)) {
      const link = lstatSync(join(folder, name)).isSymbolicLink() ? readlinkSync(join(folder, name)) : undefined;
      if (link && (isAbsolute(link) || !isInside(folder, resolveLinks(join(folder, name))))) {
        throw refusePackage(say("integrations.linkLeadsOut", { name }));
      }
    }
    if (wanted.kind === "skill") await deps.checkSkill(folder);
    if (wanted.kind === "plugin" && wanted.manifest && !existsSync(join(folder, CLAUDE_MANIFEST))) {
      writeWithin(folder, CLAUDE_MANIFEST, JSON.stringify(wanted.manifest, null, 2));
    }
    if (wanted.kind !== "agent") return { content: await store.keep(folder) };
    const program = pathWithin(folder, wanted.program ?? npmProgram(own));
    if (!existsSync(program)) throw refusePackage(say("integrations.lacksFile", { path: relative(folder, program) }));
    chmodSync(program, 0o755);
    return { content: await store.keep(folder), program: relative(folder, program) };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
