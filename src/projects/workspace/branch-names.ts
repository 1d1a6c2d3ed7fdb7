import { bareId } from "../../core/ids.ts";
import { lookUp } from "../git/refs.ts";
import type { Git } from "../git/runner.ts";

// In characters. A file name holds 255 bytes, and one character can take four.
const MAX_SLUG_LENGTH = 40;

/** Keeps letters and digits of any script; the session's id makes the name unique. */
export function branchNameFor(title: string, sessionId: string): string {
  const words = title
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{Mc}\p{Mn}]*/gu) ?? ["session"];
  const slug = [...words.join("-")].slice(0, MAX_SLUG_LENGTH).join("").replace(/-$/, "");
  return `giga/${slug}-${bareId(sessionId).slice(0, 6)}`;
}

/** A branch of the user's that is named `giga` blocks every `giga/…`. */
export async function usableBranchName(git: Git, branch: string): Promise<string> {
  return (await lookUp(git, "refs/heads/giga")) ? branch.replace("/", "-") : branch;
}
