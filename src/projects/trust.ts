import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { Message } from "../contracts/serialization.ts";
import type { ProjectConfig } from "../contracts/settings.ts";
import { GigaError } from "../core/errors.ts";
import { openJsonStore } from "../core/json-store.ts";
import { say } from "../core/messages/say.ts";
import { sha256 } from "../core/security.ts";
import { PROJECT_CONFIG_FILE, readProjectConfig, settingsNeedingTrust, withoutTrust } from "./config.ts";
import { definitionsNeedingTrust } from "./definition-files.ts";

// OpenCode installs its plug-ins' packages beside them, and a link could lead round in a circle.
const GENERATED = /^(node_modules|bun\.lock|package-lock\.json|\.gitignore)$/;
const MAX_DEPTH = 6;
const MAX_HASHED_BYTES = 16 * 1024 * 1024;

export const TrustState = z.object({
  trusted: z.boolean().describe("Also true when nothing needs trust"),
  changed: z.boolean().describe("It was trusted once, and what it asks for has changed since"),
  settings: z
    .array(z.string())
    .describe("Commands and permissions in .giga/config.toml. While anything waits for trust, only if these do"),
  settingMessages: z.array(Message),
  files: z
    .array(z.string())
    .describe("Agents' hooks, plug-ins and MCP servers, and automation. While any waits for trust, only those that do"),
  digest: z.string(),
});
export type TrustState = z.infer<typeof TrustState>;

type Fingerprints = [path: string, digest: string][];

/** By project: the digest of each trusted file. GigaLoom 0.1 stored one digest for all of a project's files. */
const Grants = z.record(z.string(), z.union([z.record(z.string(), z.string()), z.string()]));

export interface ProjectPolicy {
  /** Without the parts that need trust, while .giga/config.toml has none. */
  config: ProjectConfig;
  trust: TrustState;
}

/** Each file is trusted as it was when the user saw it, so a change to one takes nothing from the others. */
export interface Trust {
  /** Always read from the user's checkout, never from a worktree. */
  policyOf(root: string): ProjectPolicy;
  /** `digest` is what the user was shown. */
  grant(root: string, digest?: string): TrustState;
  /** Trusts one file, which the user has just had GigaLoom write. */
  grantFile(root: string, path: string): void;
  isFileTrusted(root: string, path: string): boolean;
  revoke(root: string): TrustState;
  /** The projects that were ever trusted. */
  roots(): string[];
  /** The files among `paths` that an agent in `workspace` must not load: untrusted, or unlike the checkout's. */
  untrustedFiles(root: string, workspace: string, paths: readonly string[], approved?: Fingerprints): string[];
  /** What `untrustedFiles` holds a worktree to, for a machine that does not have the checkout. */
  approvedFiles(root: string): Fingerprints;
}

function fingerprints(root: string, paths: readonly string[], depth = 0): Fingerprints {
  return paths.flatMap((path) => {
    const absolute = join(root, path);
    const entry = statIfReachable(absolute);
    if (entry?.isFile()) {
      return [[path, entry.size > MAX_HASHED_BYTES ? `${entry.size} bytes` : sha256(readFileSync(absolute))]];
    }
    if (!entry?.isDirectory() || depth >= MAX_DEPTH) return [];
    const names = readdirSync(absolute).filter((name) => !GENERATED.test(name));
    return fingerprints(
      root,
      names.sort().map((name) => join(path, name)),
      depth + 1,
    );
  });
}

function statIfReachable(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Everything in a project that needs trust. Of .giga/config.toml, only the settings that need it count. */
function requestOf(root: string, agentFiles: readonly string[]) {
  const config = readProjectConfig(root);
  const settingMessages = settingsNeedingTrust(config);
  const settings = settingMessages.map(({ message }) => message);
  const files = fingerprints(root, [...agentFiles, ...definitionsNeedingTrust(root)]);
  const digests = new Map(files);
  if (settings.length > 0) digests.set(PROJECT_CONFIG_FILE, sha256(JSON.stringify(settings)));
  return { config, settings, settingMessages, digests, digest: sha256(JSON.stringify([settings, files])) };
}

export function createTrust(storePath: string, agentFiles: readonly string[]): Trust {
  const store = openJsonStore(storePath, Grants, {});

  function save(root: string, digests: Map<string, string>): void {
    store.write({ ...store.read(), [root]: Object.fromEntries(digests) });
  }

  function grantedIn(root: string): Map<string, string> {
    const granted = store.read()[root] ?? {};
    if (typeof granted !== "string") return new Map(Object.entries(granted));
    const { digest, digests } = requestOf(root, agentFiles);
    if (granted !== digest) return new Map();
    save(root, digests);
    return digests;
  }

  function policyOf(root: string): ProjectPolicy {
    const { config, settings, settingMessages, digests, digest } = requestOf(root, agentFiles);
    const granted = digests.size > 0 ? grantedIn(root) : new Map<string, string>();
    const paths = [...digests.keys()];
    const waiting = paths.filter((path) => granted.get(path) !== digests.get(path));
    const trusted = waiting.length === 0;
    const shown = trusted ? paths : waiting;
    return {
      config: waiting.includes(PROJECT_CONFIG_FILE) ? withoutTrust(config) : config,
      trust: {
        trusted,
        changed: !trusted && root in store.read(),
        settings: shown.includes(PROJECT_CONFIG_FILE) ? settings : [],
        settingMessages: shown.includes(PROJECT_CONFIG_FILE) ? settingMessages : [],
        files: shown.filter((path) => path !== PROJECT_CONFIG_FILE),
        digest,
      },
    };
  }

  /** Those of the checkout's files that are still as they were trusted. */
  function approvedAmong(root: string, paths: readonly string[]): Fingerprints {
    const granted = grantedIn(root);
    return fingerprints(root, paths).filter(([path, digest]) => granted.get(path) === digest);
  }

  return {
    policyOf,
    grant(root, shown) {
      const { digest, digests } = requestOf(root, agentFiles);
      if (shown !== undefined && shown !== digest) {
        throw new GigaError("stale_review", say("projects.settingsChangedAfterShown"));
      }
      save(root, digests);
      return policyOf(root).trust;
    },
    grantFile(root, path) {
      const digest = requestOf(root, agentFiles).digests.get(path);
      if (digest) save(root, grantedIn(root).set(path, digest));
    },
    isFileTrusted: (root, path) => approvedAmong(root, [path]).length > 0,
    roots: () => Object.keys(store.read()),
    revoke(root) {
      const { [root]: _, ...others } = store.read();
      store.write(others);
      return policyOf(root).trust;
    },
    approvedFiles: (root) => approvedAmong(root, agentFiles),
    untrustedFiles(root, workspace, paths, given) {
      const present = fingerprints(workspace, paths);
      if (present.length === 0) return [];
      const approved = new Map(given ?? approvedAmong(root, paths));
      return present.filter(([path, digest]) => approved.get(path) !== digest).map(([path]) => path);
    },
  };
}
