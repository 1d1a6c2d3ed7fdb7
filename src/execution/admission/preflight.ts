import { basename } from "node:path";
import { mentionedFiles, readUpload, type Upload } from "../../attachments/api.ts";
import { MAX_RUN_ATTACHMENT_BYTES, type Sensitive } from "../../contracts/attachments.ts";
import type { RunRequest } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { listed, type Message, say } from "../../core/messages/say.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import type { Redactor } from "../../core/redaction.ts";
import { scanForSecrets } from "../../core/secret-scan.ts";

const SENSITIVE_NAME =
  /^(\.env(\.(?!example$|sample$|template$).+)?|.+\.env|id_(rsa|dsa|ecdsa|ed25519)|.+\.(pem|key|p12|pfx|jks|keystore)|\.(netrc|npmrc|pypirc|git-credentials)|credentials(\.json)?)$/i;

export interface Preflight {
  /** Read, and not stored yet. */
  uploads: Upload[];
  findings: Sensitive[];
}

export async function inspectUpload(
  { name, mime, content }: Upload,
  redactor: Redactor,
  realName = name,
): Promise<Sensitive[]> {
  if ([name, realName].some((path) => SENSITIVE_NAME.test(basename(path)))) {
    return [sensitive("sensitive-file", say("input.keyFile"), name)];
  }
  const secrets = mime === "text/plain" ? await scanForSecrets(content.toString(), redactor) : [];
  return secrets.slice(0, 5).map(({ line, what }) => sensitive("secret", what, `${name}:${line}`));
}

export function sensitive(kind: Sensitive["kind"], what: Message, where: Message | string): Sensitive {
  const summary = say("input.foundIn", { what, where });
  return { kind, what: what.message, where: typeof where === "string" ? where : where.message, summary };
}

export function refuseSensitive(findings: readonly Sensitive[]): void {
  if (findings.length === 0) return;
  throw new GigaError(
    "sensitive_content",
    say("runs.sensitiveContent", {
      findings: listed(
        findings.map(({ summary }) => summary),
        5,
      ),
    }),
  );
}

/** Reads what a request attaches or mentions, and looks at it and at the prompt for what should not leave the machine. */
export async function preflight(
  request: RunRequest,
  folders: readonly string[],
  redactor: Redactor,
): Promise<Preflight> {
  const isOurs = (path: string): boolean => folders.some((folder) => isInside(folder, path));
  const named = (request.attach ?? []).map((path) => ({ name: basename(path), path, mayBeOutside: !isOurs(path) }));
  const mentioned = mentionedFiles(request.literal ? "" : request.prompt, folders).map((file) => ({
    ...file,
    mayBeOutside: false,
  }));
  const findings: Sensitive[] =
    redactor.text(request.prompt) === request.prompt
      ? []
      : [sensitive("secret", say("input.keyOrToken"), say("input.thePrompt"))];
  const uploads = new Map<string, Upload>();
  let bytes = (request.attachments ?? []).reduce((sum, attachment) => sum + attachment.bytes, 0);
  const requireRoom = (): void => {
    if (bytes <= MAX_RUN_ATTACHMENT_BYTES) return;
    throw new GigaError("too_large", say("runs.attachmentsTooLarge", { max: MAX_RUN_ATTACHMENT_BYTES / 2 ** 20 }));
  };
  requireRoom();
  for (const { name, path, mayBeOutside } of [...named, ...mentioned]) {
    const real = resolveLinks(path);
    if (uploads.has(real)) continue;
    const upload = readUpload(name, path);
    bytes += upload.bytes;
    requireRoom();
    uploads.set(real, upload);
    if (!mayBeOutside && !isOurs(real)) {
      findings.push(sensitive("outside-project", say("input.pathOutside"), name));
    }
    findings.push(...(await inspectUpload(upload, redactor, real)));
  }
  return { uploads: [...uploads.values()], findings };
}
