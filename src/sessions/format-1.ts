import type { EventData } from "../contracts/events.ts";
import type { Run } from "../contracts/execution.ts";
import { isRecord } from "../core/json-codec.ts";
import { Manifest } from "./models.ts";

// Gives today's shape to what format 1 left in a session's files. That happens as they are read, since a log is never
// rewritten and a start never visits every session.

const AUTOMATIONS_PROMPT = /^(Workflow \S+|Step \S+|Set-up|Grading|Trying .+)$/;

/** There were two flags for a session's purpose. */
function withPurpose(stored: unknown): unknown {
  if (!isRecord(stored)) return stored;
  if ("queueOf" in stored) return { ...stored, purpose: "queue" };
  return "isSpare" in stored ? { ...stored, purpose: "spare" } : stored;
}

/** 0.1.0 stored the digest of what was committed, and none of the present files. The next look corrects it. */
function withDigest(manifest: Manifest): Manifest {
  const { workspace, published } = manifest;
  return { ...manifest, workspace: { ...workspace, digest: workspace.digest ?? published.digest } };
}

export function liftManifest(stored: unknown): Manifest | undefined {
  const manifest = Manifest.safeParse(withPurpose(stored)).data;
  return manifest && withDigest(manifest);
}

/** 0.1.0 stored no kind, and wrote an automation's command as a turn of `echo`. */
export function liftQueued(queued: EventData<"run.queued">): EventData<"run.queued"> & Pick<Run, "kind"> {
  const { kind, prompt, settings } = queued;
  if (kind) return { ...queued, kind };
  const isStep = (settings.savedAgent ?? settings.agent) === "echo" && AUTOMATIONS_PROMPT.test(prompt);
  return isStep ? { ...queued, kind: "command", step: true } : { ...queued, kind: "turn" };
}
