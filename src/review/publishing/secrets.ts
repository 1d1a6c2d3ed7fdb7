import type { Sensitive } from "../../contracts/attachments.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { listed, say } from "../../core/messages/say.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { scanForSecrets } from "../../core/secret-scan.ts";
import { sensitive } from "../../execution/api.ts";
import { type Push, secretsInLocalFiles } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ReviewDeps } from "../models.ts";

/** Every commit is looked at, since a secret that a later one removed would still be pushed. */
export async function secretsToPublish(
  { projects }: ReviewDeps,
  { project, workspace }: { project: string; workspace?: Session["workspace"] },
  { push, tree }: { push: Push; tree: string },
  env: Environment,
): Promise<Sensitive[]> {
  const inLocalFiles = workspace ? secretsInLocalFiles(workspace.path, workspace.localFiles) : [];
  const redactor = createRedactor([...secretsIn(env), ...inLocalFiles]);
  const findings: Sensitive[] = [];
  for (const [path, text] of await projects.branches.addedLines(project, push, tree)) {
    const kinds = path ? (await scanForSecrets(text, redactor)).map(({ what }) => what) : [say("input.tooMuchToScan")];
    const distinct = new Map(kinds.map((what) => [what.message, what]));
    for (const what of distinct.values()) findings.push(sensitive("secret", what, path || say("input.theChange")));
  }
  return findings;
}

export function refuseSecrets(secrets: readonly Sensitive[]): void {
  if (secrets.length === 0) return;
  const found = secrets.map(({ summary }) => summary);
  throw new GigaError("sensitive_content", say("publishing.holdsSecrets", { secrets: listed(found, 5) }));
}
