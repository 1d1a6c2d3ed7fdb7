import type { SandboxStatus } from "../../contracts/sandbox.ts";
import type { UserConfig } from "../../contracts/settings.ts";
import { fine, type Verdict } from "./findings.ts";

/** Without the sandbox the other profiles still work, so it is an error only for someone whose default it is. */
export function checkSandbox({ mechanism, problem }: SandboxStatus, userConfig: () => UserConfig): Verdict {
  if (!problem) return fine(`can start, with ${mechanism}`);
  return {
    level: userConfig().permissions === "sandbox" ? "error" : "warning",
    message: problem.message,
    remedy: problem.remedy,
  };
}
