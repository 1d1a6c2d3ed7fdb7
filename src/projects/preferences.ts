import { parse } from "smol-toml";
import * as z from "zod";
import { UserConfig } from "../contracts/settings.ts";
import { readConfig } from "../core/config.ts";
import { GigaError } from "../core/errors.ts";
import { readUsersText, writeAtomically } from "../core/files.ts";
import { say } from "../core/messages/say.ts";
import { resolveLinks } from "../core/paths.ts";
import { complaintOf } from "../core/problems.ts";
import { editToml, flattenTables, type TomlScalar } from "../core/toml-edit.ts";

export const SettingValue = z.union([z.string(), z.number(), z.boolean()]).nullable();

export const Setting = z.object({
  key: z.string().describe("As in config.toml, with dots between tables"),
  value: SettingValue.describe("What is in effect"),
  default: SettingValue,
  isSet: z.boolean().describe("config.toml names it"),
  type: z.enum(["string", "number", "boolean"]),
  choices: z.array(z.string()).nullable(),
  description: z.string(),
});
export type Setting = z.infer<typeof Setting>;

type Field = Pick<Setting, "key" | "type" | "choices" | "description">;

/** The settings that hold one value. Lists, such as rules, have commands of their own. */
function fieldsOf({ properties = {} }: z.core.JSONSchema.JSONSchema, prefix = ""): Field[] {
  return Object.entries(properties).flatMap(([name, schema]): Field[] => {
    if (typeof schema === "boolean") return [];
    if (schema.type === "object") return fieldsOf(schema, `${prefix}${name}.`);
    const type = Setting.shape.type.safeParse(schema.type === "integer" ? "number" : schema.type).data;
    const choices = schema.enum?.map(String) ?? null;
    const description = schema.description ?? "";
    return type ? [{ key: prefix + name, type, choices, description }] : [];
  });
}

export function listSettings(path: string): Setting[] {
  const values = flattenTables(readConfig(path, UserConfig));
  const defaults = flattenTables(UserConfig.parse({}));
  const written = flattenTables(parse(readUsersText(path) ?? ""));
  return fieldsOf(z.toJSONSchema(UserConfig, { io: "input" })).map((field) => ({
    ...field,
    value: SettingValue.parse(values[field.key] ?? null),
    default: SettingValue.parse(defaults[field.key] ?? null),
    isSet: field.key in written,
  }));
}

export function findSetting(path: string, key: string): Setting {
  const all = listSettings(path);
  const setting = all.find((known) => known.key === key);
  if (setting) return setting;
  throw new GigaError(
    "not_found",
    say("projects.unknownSetting", { key, all: all.map((known) => known.key).join(", ") }),
  );
}

/** A terminal and a form both give text, whatever the setting's type. */
function typed({ type }: Setting, value: TomlScalar): TomlScalar {
  if (typeof value !== "string") return value;
  const text = value.trim();
  if (type === "number") return text !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
  return type === "boolean" ? (z.stringbool().safeParse(text).data ?? text) : text;
}

/** Null goes back to the default. The rest of the file, comments included, stays as the user wrote it. */
export function changeSetting(path: string, key: string, value: TomlScalar | null): Setting {
  const setting = findSetting(path, key);
  const edited = editToml(readUsersText(path) ?? "", key.split("."), value === null ? null : typed(setting, value));
  if (edited === undefined) {
    throw new GigaError("invalid_config", say("projects.settingNotEditable", { path, key }));
  }
  const problem = UserConfig.safeParse(parse(edited)).error?.issues[0];
  if (problem) {
    const wanted = setting.choices
      ? say("projects.oneOf", { choices: setting.choices.join(", ") })
      : say("projects.acceptedValue", { type: setting.type });
    throw new GigaError(
      "invalid_input",
      say("projects.wrongSettingValue", { key, value: JSON.stringify(value), problem: complaintOf(problem), wanted }),
    );
  }
  // Followed, because the file may be a link into the user's dotfiles.
  writeAtomically(resolveLinks(path), edited);
  return findSetting(path, key);
}
