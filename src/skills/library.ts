import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
} from "node:fs";
import { basename, join, relative } from "node:path";
import type { SkillAccess } from "../contracts/extensions.ts";
import type { Package } from "../contracts/plugins.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import { GigaError, whyOf } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { isInside } from "../core/paths.ts";
import { asProblem } from "../core/problems.ts";
import { BUILT_IN_SKILLS } from "./built-in.ts";
import { type Manifest, readManifest, type Skill } from "./manifest.ts";
import { asPackage } from "./portable.ts";

const MAX_FILES = 2000;
const MAX_BYTES = 50 * 1024 * 1024;
const AGENT_FOLDERS = [".agents", ".claude", ".gemini", ".codex", ".opencode", ".config/opencode"];

type Found = Skill & Manifest;

interface Source {
  /** A folder, or with `commit` a git URL. */
  source: string;
  commit?: string | undefined;
  path?: string | undefined;
  env: Environment;
}

export interface Skills extends SkillAccess {
  /** Of two with one name, the first in the list is used. */
  list(root: string | undefined, env: Environment): Promise<Skill[]>;
  check(folder: string): Promise<Skill>;
  /** Every skill that can be used, as something to install into an agent. */
  packages(root: string | undefined, env: Environment): Promise<Package[]>;
  add(from: Source): Promise<Skill>;
  remove(name: string): void;
}

/** Checks out one commit of a repository into an empty folder. */
type Fetch = (url: string, commit: string, into: string, env: Environment) => Promise<void>;

const subfolders = (parent: string): string[] =>
  existsSync(parent)
    ? readdirSync(parent)
        .sort()
        .map((name) => join(parent, name))
    : [];

async function skillsIn(parent: string, origin: Skill["origin"]): Promise<Found[]> {
  const read = (folder: string): Promise<Found> =>
    readManifest(folder).then(
      (manifest) => ({ ...manifest, origin, folder }),
      (error) => ({
        name: basename(folder),
        description: "",
        instructions: "",
        ignored: [],
        origin,
        folder,
        ...asProblem(whyOf(error)),
      }),
    );
  return Promise.all(
    subfolders(parent)
      .filter((folder) => existsSync(join(folder, "SKILL.md")))
      .map(read),
  );
}

/** A link could bring any of the user's files along, so a skill with one is refused. */
function copySkill(from: string, to: string): void {
  let files = 0;
  let bytes = 0;
  function filter(path: string): boolean {
    if (basename(path) === ".git") return false;
    const stats = lstatSync(path);
    files = files + 1;
    bytes = bytes + stats.size;
    if (!stats.isFile() && !stats.isDirectory()) {
      throw new GigaError("invalid_input", say("skills.specialFile", { path: relative(from, path) }));
    }
    if (files > MAX_FILES || bytes > MAX_BYTES) {
      throw new GigaError("too_large", say("skills.tooLarge", { max: MAX_FILES }));
    }
    return true;
  }
  cpSync(from, to, { recursive: true, filter });
}

const summaryOf = ({ instructions: _, ...skill }: Found): Skill => skill;

export function createSkills({ skills: library, scratch }: DataFolder, fetch: Fetch): Skills {
  async function findAll(root: string | undefined, { HOME }: Environment): Promise<Found[]> {
    const under = (top: string | undefined, origin: Skill["origin"]): Promise<Found[]>[] =>
      top ? AGENT_FOLDERS.map((name) => skillsIn(join(top, name, "skills"), origin)) : [];
    const found = await Promise.all([
      skillsIn(library, "added"),
      ...under(root === HOME ? undefined : root, "project"),
      ...under(HOME, "user"),
    ]);
    return [
      ...found.flat(),
      ...BUILT_IN_SKILLS.map((skill): Found => ({ ...skill, origin: "built-in", folder: null })),
    ];
  }

  return {
    list: async (root, env) => (await findAll(root, env)).map(summaryOf),
    packages: async (root, env) => (await findAll(root, env)).filter(({ problem }) => !problem).map(asPackage),
    check: async (folder) => summaryOf({ ...(await readManifest(folder)), origin: "user", folder }),
    async give(names, root, env) {
      const all = await findAll(root, env);
      return [...new Set(names)].map((name) => {
        const skill = all.find((known) => known.name === name);
        if (!skill) {
          throw new GigaError("not_found", say("skills.unknown", { name }));
        }
        if (skill.problem) {
          throw new GigaError("invalid_config", say("skills.broken", { problem: skill.problemMessage }));
        }
        const { folder, instructions, ignored } = skill;
        return { name, folder, instructions, ignored };
      });
    },
    async add({ source, commit, path = "", env }) {
      const stage = mkdtempSync(join(scratch, "skill-"));
      try {
        const top = commit ? mkdtempSync(join(stage, "checkout-")) : source;
        if (commit) await fetch(source, commit, top, env);
        const manifest = await readManifest(join(top, path));
        const from = realpathSync(join(top, path));
        const folder = join(library, manifest.name);
        if (!isInside(realpathSync(top), from)) {
          throw new GigaError("invalid_input", say("skills.leadsOut", { path, source }));
        }
        if (existsSync(folder)) {
          throw new GigaError("conflict", say("skills.nameTaken", { name: manifest.name }));
        }
        copySkill(from, join(stage, "skill"));
        mkdirSync(library, { recursive: true });
        renameSync(join(stage, "skill"), folder);
        return summaryOf({ ...manifest, origin: "added", folder });
      } finally {
        rmSync(stage, { recursive: true, force: true });
      }
    },
    remove(name) {
      const folder = subfolders(library).find((path) => basename(path) === name);
      if (!folder) {
        throw new GigaError("not_found", say("skills.notAdded", { name }));
      }
      const stage = mkdtempSync(join(scratch, "skill-"));
      renameSync(folder, join(stage, name));
      rmSync(stage, { recursive: true });
    },
  };
}
