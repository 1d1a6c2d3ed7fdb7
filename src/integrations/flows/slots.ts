import { existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Slot } from "../../contracts/plugins.ts";
import { parseToml } from "../../core/config.ts";
import { GigaError } from "../../core/errors.ts";
import { readUsersText, writeAtomically } from "../../core/files.ts";
import { isRecord } from "../../core/json-codec.ts";
import { editJsonc, parseJsonc } from "../../core/jsonc.ts";
import { joined, say } from "../../core/messages/say.ts";
import { resolveLinks } from "../../core/paths.ts";
import { editTomlTable } from "../../core/toml-edit.ts";
import { copyFolder, digestOfFolder } from "../packages/store.ts";

type Entry = Slot & { kind: "entry" };

const isToml = ({ path }: Slot): boolean => path.endsWith(".toml");

/** Follows a key down a file. The path ends past a list's last item when no item matches. */
function locate(slot: Entry, text: string): { path: (string | number)[]; value: unknown } {
  let value = isToml(slot) ? parseToml(slot.path, text) : parseJsonc(slot.path, text);
  const path = slot.key.map((part) => {
    const holder = value ?? (typeof part === "string" ? {} : []);
    if (typeof part === "string" && isRecord(holder)) {
      value = Object.hasOwn(holder, part) ? holder[part] : undefined;
      return part;
    }
    if (typeof part === "string" || !Array.isArray(holder)) throw uneditable(slot);
    const index = holder.findIndex((item) => isRecord(item) && item[part.field] === part.is);
    value = holder[index];
    return index === -1 ? holder.length : index;
  });
  return { path, value: value === undefined ? undefined : JSON.parse(JSON.stringify(value)) };
}

export const keyOf = (slot: Slot): string =>
  slot.kind === "entry" ? slot.key.map((part) => (typeof part === "string" ? part : part.is)).join(".") : "";

function uneditable(slot: Slot): GigaError {
  const advice = say(isToml(slot) ? "integrations.useTomlHeadings" : "integrations.makeParentsObjects");
  return new GigaError(
    "invalid_config",
    joined([say("integrations.uneditable", { path: slot.path, key: keyOf(slot) }), advice]),
  );
}

/** What a slot holds now, or undefined when it is empty. */
export async function readSlot(slot: Slot): Promise<unknown> {
  if (slot.kind === "folder") return existsSync(slot.path) ? digestOfFolder(slot.path) : undefined;
  const text = readUsersText(slot.path);
  return slot.kind === "file" ? text : locate(slot, text ?? "").value;
}

/** A file's text with one slot changed. Undefined is no file. */
export function withSlot(slot: Slot, text: string | undefined, value: unknown): string | undefined {
  if (slot.kind !== "entry") return value === undefined ? undefined : String(value);
  const { path, value: present } = locate(slot, text ?? "");
  if (isDeepStrictEqual(present, value)) return text;
  const edited = isToml(slot) ? editTomlTable(text ?? "", path.map(String), value) : editJsonc(text ?? "", path, value);
  if (edited === undefined || !isDeepStrictEqual(locate(slot, edited).value, value)) throw uneditable(slot);
  return edited;
}

/** Keeps a link a link, and the file's permissions as they were. */
export function writeUsersFile(path: string, content: Buffer | undefined): void {
  const real = resolveLinks(path);
  if (!content) return rmSync(real, { force: true });
  mkdirSync(dirname(real), { recursive: true });
  writeAtomically(real, content, statSync(real, { throwIfNoEntry: false })?.mode);
}

/** The copy is made beside the agent's folder of such things, where the agent does not look. */
export async function writeFolder(path: string, source: string | undefined): Promise<void> {
  const aside = join(dirname(dirname(path)), `.gigaloom-${basename(path)}`);
  await rm(aside, { recursive: true, force: true });
  if (!source && !existsSync(path)) return;
  mkdirSync(aside, { recursive: true });
  if (source) await copyFolder(source, join(aside, "new"));
  if (existsSync(path)) renameSync(path, join(aside, "old"));
  if (source) {
    mkdirSync(dirname(path), { recursive: true });
    renameSync(join(aside, "new"), path);
  }
  await rm(aside, { recursive: true });
}
