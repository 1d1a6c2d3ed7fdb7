import type { SandboxStatus } from "../../contracts/sandbox.ts";
import type { UserConfig } from "../../contracts/settings.ts";
import { say } from "../../core/messages/say.ts";
import { fine, problemIn, type Verdict } from "./findings.ts";

/** Without the sandbox the other profiles still work, so it is an error only for someone whose default it is. */
export function checkSandbox({ mechanism, problem }: SandboxStatus, userConfig: () => UserConfig): Verdict {
  if (!problem) return fine(say("doctor.sandboxStarts", { mechanism }));
  return problemIn(problem, userConfig().permissions === "sandbox" ? "error" : "warning");
}
