import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Attachment, type Enclosure, MAX_ATTACHMENT_BYTES } from "../contracts/attachments.ts";
import { GigaError } from "../core/errors.ts";
import { writeAtomically } from "../core/files.ts";
import { say } from "../core/messages/say.ts";
import { sha256 } from "../core/security.ts";
import { detectMime, extensionFor } from "./mime.ts";

// Past these, providers refuse an image and a text crowds the context, so the agent is given the path.
const MAX_INLINE_BYTES = { text: 256 * 1024, image: 5 * 1024 * 1024, pdf: 20 * 1024 * 1024 };

export interface Upload extends Attachment {
  content: Buffer;
}

export interface AttachmentStore {
  save(upload: Upload): Attachment;
  /** Refuses one that is not stored. */
  check(attachment: Attachment): Attachment;
  pathOf(attachment: Attachment): string;
  enclose(attachment: Attachment): Enclosure;
}

function inlineKindOf(mime: string): keyof typeof MAX_INLINE_BYTES | undefined {
  if (mime === "text/plain") return "text";
  if (mime === "application/pdf") return "pdf";
  return mime.startsWith("image/") ? "image" : undefined;
}

export function requireSize(name: string, bytes: number): void {
  if (bytes <= MAX_ATTACHMENT_BYTES) return;
  throw new GigaError(
    "too_large",
    say("sessions.attachmentTooLarge", { name, size: Math.ceil(bytes / 2 ** 20), max: MAX_ATTACHMENT_BYTES / 2 ** 20 }),
  );
}

export function uploadOf(name: string, content: Buffer): Upload {
  requireSize(name, content.length);
  return { name, content, hash: sha256(content), mime: detectMime(content), bytes: content.length };
}

export function openAttachmentStore(folder: string): AttachmentStore {
  const pathOf = ({ hash, mime }: Attachment): string => join(folder, hash + extensionFor(mime));

  function check(attachment: Attachment): Attachment {
    const bytes = statSync(pathOf(attachment), { throwIfNoEntry: false })?.size;
    if (bytes !== undefined) return { ...attachment, bytes };
    throw new GigaError("not_found", say("sessions.attachmentNotStored", { attachment: attachment.name }));
  }

  return {
    check,
    pathOf,
    save({ content, ...attachment }) {
      mkdirSync(folder, { recursive: true });
      if (!existsSync(pathOf(attachment))) writeAtomically(pathOf(attachment), content);
      return attachment;
    },
    enclose(attachment) {
      const stored = { ...check(attachment), path: pathOf(attachment) };
      const { mime, bytes, path } = stored;
      const kind = inlineKindOf(mime);
      if (!kind || bytes > MAX_INLINE_BYTES[kind]) return { ...stored, kind: "file" };
      const content = readFileSync(path);
      return kind === "text"
        ? { ...stored, kind, text: new TextDecoder().decode(content) }
        : { ...stored, kind, base64: content.toString("base64") };
    },
  };
}
