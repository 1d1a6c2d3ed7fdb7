import type { Finding } from "../../contracts/attachments.ts";
import type { Environment } from "../../core/environment.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { scanForSecrets } from "../../core/secret-scan.ts";
import { type Push, secretsInLocalFiles } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ReviewDeps } from "../models.ts";

/** Every commit is looked at, since a secret that a later one removed would still be pushed. */
export async function secretsToPublish(
  { projects }: ReviewDeps,
  { project, workspace }: Session,
  { push, tree }: { push: Push; tree: string },
  env: Environment,
): Promise<Finding[]> {
  const redactor = createRedactor([...secretsIn(env), ...secretsInLocalFiles(workspace.path, workspace.localFiles)]);
  const findings: Finding[] = [];
  for (const [path, text] of await projects.branches.addedLines(project, push, tree)) {
    const kinds = path
      ? (await scanForSecrets(text, redactor)).map(({ what }) => what)
      : ["more text than can be scanned"];
    for (const what of new Set(kinds)) findings.push({ kind: "secret", where: path || "the change", what });
  }
  return findings;
}
