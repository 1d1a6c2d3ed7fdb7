import * as z from "zod";
import type { Harness } from "../contracts/harness.ts";
import { GigaError } from "../core/errors.ts";
import { readTextIfPresent, writeAtomically } from "../core/files.ts";
import { parseJson } from "../core/json-codec.ts";
import { say } from "../core/messages/say.ts";
import { complaint } from "../core/problems.ts";
import { acpHarness } from "./acp/client.ts";
import { claude } from "./builtins/claude/adapter.ts";
import { codex } from "./builtins/codex/adapter.ts";
import { demo } from "./builtins/demo.ts";
import { directChat } from "./builtins/direct-chat.ts";
import { echo } from "./builtins/echo.ts";
import { gemini } from "./builtins/gemini/adapter.ts";
import { opencode } from "./builtins/opencode/adapter.ts";

const BUILT_IN: readonly Harness[] = [codex, claude, gemini, opencode, directChat, echo, demo];

/** The files through which a project can make any built-in agent run its code. */
export const AGENT_PROJECT_FILES: readonly string[] = BUILT_IN.flatMap((harness) => harness.projectFiles);

export const AddedHarness = z.object({
  id: z.string().regex(/^[a-z][a-z0-9_-]{0,63}$/, complaint("complaint.harnessId")),
  command: z
    .array(z.string().regex(/^[^\0]*$/))
    .min(1)
    .max(100),
});
export type AddedHarness = z.infer<typeof AddedHarness>;

export interface HarnessRegistry {
  list(): Harness[];
  get(id: string): Harness;
  /** Registers an ACP agent, replacing an added one with the same id. */
  add(harness: AddedHarness): Harness;
  remove(id: string): Harness;
}

function fromAdded({ id, command }: AddedHarness): Harness {
  return acpHarness({
    id,
    name: id,
    kind: "added",
    command,
    installHint: () => say("agents.installAdded", { id }),
    signInHint: () => say("agents.signInAdded"),
    // ACP lets an agent act without asking, and has no way to tell whether this one does.
    capabilities: { model: true, effort: true, enforces: [], sandbox: false, forgetsUnfinishedTurns: false },
    projectFiles: [],
  });
}

export function createHarnessRegistry(storePath: string, fromPlugins: () => Harness[]): HarnessRegistry {
  function readAdded(): AddedHarness[] {
    const added = z.array(AddedHarness).safeParse(parseJson(readTextIfPresent(storePath) ?? "[]")).data;
    if (added) return added;
    throw new GigaError("invalid_config", say("agents.listDamaged", { path: storePath }));
  }

  const list = (): Harness[] => [...BUILT_IN, ...readAdded().map(fromAdded), ...fromPlugins()];

  function get(id: string): Harness {
    const harness = BUILT_IN.find((known) => known.id === id) ?? list().find((known) => known.id === id);
    if (harness) return harness;
    throw new GigaError(
      "unknown_agent",
      say("agents.unknown", {
        id,
        known: list()
          .map((known) => known.id)
          .join(", "),
      }),
    );
  }

  function replace(id: string, entries: AddedHarness[]): void {
    if (BUILT_IN.some((known) => known.id === id)) {
      throw new GigaError("invalid_input", say("agents.builtIn", { id }));
    }
    writeAtomically(
      storePath,
      `${JSON.stringify([...readAdded().filter((entry) => entry.id !== id), ...entries], null, 2)}\n`,
    );
  }

  return {
    list,
    get,
    add(harness) {
      replace(harness.id, [harness]);
      return fromAdded(harness);
    },
    remove(id) {
      const harness = get(id);
      if (harness.kind === "plugin") {
        throw new GigaError("invalid_input", say("agents.fromPlugin", { id }));
      }
      replace(id, []);
      return harness;
    },
  };
}
