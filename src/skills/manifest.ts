import { basename, join } from "node:path";
import * as z from "zod";
import { ExtensionName } from "../contracts/extensions.ts";
import { GigaError } from "../core/errors.ts";
import { readUsersText } from "../core/files.ts";
import { complaint } from "../core/problems.ts";
import { parseYaml } from "../core/yaml.ts";

const MAX_LENGTH = 100_000;

const Header = z.looseObject({
  name: ExtensionName.optional(),
  description: z.string(complaint("complaint.missing")).trim().min(1, complaint("complaint.empty")).max(1024),
  license: z.unknown().optional(),
  compatibility: z.string().max(500).optional(),
  metadata: z.unknown().optional(),
});

export const Skill = z.object({
  name: z.string(),
  description: z.string(),
  origin: z.enum(["added", "project", "user", "built-in"]),
  folder: z.string().nullable(),
  ignored: z.array(z.string()).describe("Fields that have no effect in a run"),
  problem: z.string().optional().describe("Why it cannot be used"),
});
export type Skill = z.infer<typeof Skill>;

export interface Manifest extends Pick<Skill, "name" | "description" | "ignored"> {
  instructions: string;
}

export async function readManifest(folder: string): Promise<Manifest> {
  const path = join(folder, "SKILL.md");
  const refuse = (problem: string, remedy: string): GigaError =>
    new GigaError("invalid_config", { message: `${path}${problem}`, remedy });
  const text = readUsersText(path)?.replace(/\r\n?/g, "\n");
  if (text === undefined) throw refuse(" does not exist.", "Name a skill's folder. `giga skill new NAME` makes one.");
  if (text.length > MAX_LENGTH) {
    throw refuse(` is over ${MAX_LENGTH} characters.`, "Move the detail to files under references/.");
  }
  const [, header, body = ""] = /^(\s*---[ \t]*\n.*?)^---[ \t]*$(.*)/ms.exec(text) ?? [];
  if (header === undefined || !text.startsWith(header)) {
    throw refuse(":1: it has no header.", "Start it with name and description between two lines of ---.");
  }
  const fields = await parseYaml(path, header, Header);
  const name = fields.name ?? basename(folder);
  if (!ExtensionName.safeParse(name).success) {
    throw refuse(": it has no name.", "Add `name:` to its header, in lowercase with hyphens.");
  }
  return {
    name,
    description: fields.description,
    instructions: body.trim(),
    ignored: Object.keys(fields).filter((field) => !Object.hasOwn(Header.shape, field)),
  };
}
