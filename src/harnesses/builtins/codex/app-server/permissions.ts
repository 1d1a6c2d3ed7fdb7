import { join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import { noticeOf } from "../../../../contracts/events.ts";
import type { Launch, Turn } from "../../../../contracts/harness.ts";
import { say } from "../../../../core/messages/say.ts";
import { readOwnSettings } from "../../../sdk/own-settings.ts";
import { codexHome } from "../install-target.ts";

const Settings = z.object({
  sandbox_workspace_write: z.object({
    network_access: z.boolean().default(false),
    writable_roots: z.array(z.string()).default([]),
  }),
});

/** The user's own settings can widen Codex's sandbox. Only `full` keeps that, since the other profiles promise to ask. */
function editingSandbox({ permissions, emit }: Turn, { env }: Launch): Record<string, unknown> {
  const own = readOwnSettings(join(codexHome(env), "config.toml"), parse, Settings)?.sandbox_workspace_write;
  const type = "workspaceWrite";
  if (!own?.network_access && !own?.writable_roots.length) return { type };
  if (permissions === "full") return { type, networkAccess: own.network_access, writableRoots: own.writable_roots };
  emit(noticeOf("agent_setting_narrowed", say("agents.codexSandboxNarrowed")));
  return { type };
}

function sandboxPolicy(turn: Turn, launch: Launch): Record<string, unknown> {
  if (launch.sandboxed) return { type: "externalSandbox", networkAccess: "enabled" };
  return turn.mode === "edit" ? editingSandbox(turn, launch) : { type: "readOnly" };
}

/** An approved command may leave the sandbox, so `untrusted`, which asks about each, is only for when rules need it. */
export function turnSettings(turn: Turn, launch: Launch): Record<string, unknown> {
  return { approvalPolicy: turn.trustSandbox ? "on-request" : "untrusted", sandboxPolicy: sandboxPolicy(turn, launch) };
}
