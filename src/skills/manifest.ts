import { basename, join } from "node:path";
import * as z from "zod";
import { ExtensionName } from "../contracts/extensions.ts";
import { Message } from "../contracts/serialization.ts";
import { GigaError } from "../core/errors.ts";
import { readUsersText } from "../core/files.ts";
import { type Advice, say } from "../core/messages/say.ts";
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
  problemMessage: Message.optional(),
});
export type Skill = z.infer<typeof Skill>;

export interface Manifest extends Pick<Skill, "name" | "description" | "ignored"> {
  instructions: string;
}

export async function readManifest(folder: string): Promise<Manifest> {
  const path = join(folder, "SKILL.md");
  const refuse = (why: Advice): GigaError => new GigaError("invalid_config", why);
  const text = readUsersText(path)?.replace(/\r\n?/g, "\n");
  if (text === undefined) throw refuse(say("skills.noManifest", { path }));
  if (text.length > MAX_LENGTH) {
    throw refuse(say("skills.manifestTooLong", { path, max: MAX_LENGTH }));
  }
  const [, header, body = ""] = /^(\s*---[ \t]*\n.*?)^---[ \t]*$(.*)/ms.exec(text) ?? [];
  if (header === undefined || !text.startsWith(header)) {
    throw refuse(say("skills.noHeader", { path }));
  }
  const fields = await parseYaml(path, header, Header);
  const name = fields.name ?? basename(folder);
  if (!ExtensionName.safeParse(name).success) {
    throw refuse(say("skills.noName", { path }));
  }
  return {
    name,
    description: fields.description,
    instructions: body.trim(),
    ignored: Object.keys(fields).filter((field) => !Object.hasOwn(Header.shape, field)),
  };
}
