import * as z from "zod";
import { RunStatus, Usage } from "../contracts/execution.ts";
import { Mode, Profile } from "../contracts/permissions.ts";
import { UserConfig } from "../contracts/settings.ts";
import { readTextIfPresent } from "../core/files.ts";
import { VERSION } from "../core/version.ts";
import type { ReviewDeps } from "./models.ts";

const RECENT_RUNS = 100;
// A frame of our own code. The message above it can quote anything, so that is left out.
const STACK_FRAME = /^\s+at (?:([\w$.<> ]+) \()?(?:.*\/([\w.-]+\.c?js:\d+:\d+)|(src\/[\w./-]+\.ts:\d+:\d+))\)?$/;

export const SupportBundle = z.object({
  versions: z.record(z.string(), z.string()),
  service: UserConfig.shape.service,
  damagedSessions: z.int(),
  runs: z.array(
    z.object({
      agent: z.string(),
      status: RunStatus,
      error: z.string().nullable(),
      mode: Mode,
      permissions: Profile,
      createdAt: z.string(),
      finishedAt: z.string().nullable(),
      usage: Usage,
    }),
  ),
  stackFrames: z.array(z.string()),
});
export type SupportBundle = z.infer<typeof SupportBundle>;

/** Built from a list of what may go in, so that it can hold no prompt, code, path or secret. */
export function supportBundle(
  { sessions, folder, userConfig }: ReviewDeps,
  builtInAgents: readonly string[],
): SupportBundle {
  const frames = (readTextIfPresent(folder.serviceLog) ?? "")
    .split("\n")
    .flatMap((line) => STACK_FRAME.exec(line)?.slice(1).filter(Boolean).join(" ") ?? []);
  return {
    versions: { gigaloom: VERSION, node: process.version, platform: `${process.platform} ${process.arch}` },
    service: userConfig().service,
    damagedSessions: sessions.damaged().length,
    runs: sessions
      .listRuns({ limit: RECENT_RUNS })
      .items.map(({ agent, status, error, settings: { mode, permissions }, createdAt, finishedAt, usage }) => ({
        agent: builtInAgents.includes(agent) ? agent : "other",
        status,
        error: error?.code ?? null,
        mode,
        permissions,
        createdAt,
        finishedAt,
        usage,
      })),
    stackFrames: frames.slice(-200),
  };
}
