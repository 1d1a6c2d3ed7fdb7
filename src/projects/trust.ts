import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { ProjectConfig } from "../contracts/settings.ts";
import { GigaError } from "../core/errors.ts";
import { readTextIfPresent, writeAtomically } from "../core/files.ts";
import { parseJson } from "../core/json-codec.ts";
import { sha256 } from "../core/security.ts";
import { readProjectConfig, settingsNeedingTrust, withoutTrust } from "./config.ts";
import { definitionsNeedingTrust } from "./definition-files.ts";

// OpenCode installs its plug-ins' packages beside them, and a link could lead round in a circle.
const GENERATED = /^(node_modules|bun\.lock|package-lock\.json|\.gitignore)$/;
const MAX_DEPTH = 6;
const MAX_HASHED_BYTES = 16 * 1024 * 1024;

export const TrustState = z.object({
  trusted: z.boolean().describe("Also true when nothing needs trust"),
  changed: z.boolean().describe("It was trusted once, and what it asks for has changed since"),
  settings: z.array(z.string()).describe("Commands and permissions in .giga/config.toml"),
  files: z
    .array(z.string())
    .describe("Files that give agents hooks, plug-ins or MCP servers, and automation that runs commands"),
  digest: z.string(),
});
export type TrustState = z.infer<typeof TrustState>;

type Fingerprints = [path: string, digest: string][];

export interface ProjectPolicy {
  /** Without the parts that need trust, when the project has none. */
  config: ProjectConfig;
  trust: TrustState;
}

export interface Trust {
  /** Always read from the user's checkout, never from a worktree. */
  policyOf(root: string): ProjectPolicy;
  /** `digest` is what the user was shown. */
  grant(root: string, digest?: string): TrustState;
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

export function createTrust(storePath: string, agentFiles: readonly string[]): Trust {
  const readStore = (): Record<string, string> =>
    z.record(z.string(), z.string()).safeParse(parseJson(readTextIfPresent(storePath) ?? "")).data ?? {};

  function policyOf(root: string): ProjectPolicy {
    const config = readProjectConfig(root);
    const settings = settingsNeedingTrust(config);
    const files = fingerprints(root, [...agentFiles, ...definitionsNeedingTrust(root)]);
    const digest = sha256(JSON.stringify([settings, files]));
    const granted = readStore()[root];
    const trusted = granted === digest || settings.length + files.length === 0;
    return {
      config: trusted ? config : withoutTrust(config),
      trust: {
        trusted,
        changed: !trusted && granted !== undefined,
        settings,
        files: files.map(([path]) => path),
        digest,
      },
    };
  }

  function store(root: string, digest: string | undefined): TrustState {
    writeAtomically(storePath, `${JSON.stringify({ ...readStore(), [root]: digest }, null, 2)}\n`);
    return policyOf(root).trust;
  }

  return {
    policyOf,
    grant(root, shown) {
      const { digest } = policyOf(root).trust;
      if (shown === undefined || shown === digest) return store(root, digest);
      throw new GigaError("stale_review", {
        message: "The project's settings changed after they were shown.",
        remedy: "Look at them again with `giga project show`.",
      });
    },
    roots: () => Object.keys(readStore()),
    revoke: (root) => store(root, undefined),
    approvedFiles: (root) => (policyOf(root).trust.trusted ? fingerprints(root, agentFiles) : []),
    untrustedFiles(root, workspace, paths, given) {
      const present = fingerprints(workspace, paths);
      if (present.length === 0) return [];
      const approved = new Map(given ?? (policyOf(root).trust.trusted ? fingerprints(root, paths) : []));
      return present.filter(([path, digest]) => approved.get(path) !== digest).map(([path]) => path);
    },
  };
}
