import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import * as z from "zod";
import { ErrorDetail } from "../contracts/serialization.ts";
import { GigaError, toGigaError } from "../core/errors.ts";
import { decodeUsersText } from "../core/files.ts";
import { isRecord } from "../core/json-codec.ts";
import { say, word } from "../core/messages/say.ts";
import { isInside, resolveLinks } from "../core/paths.ts";
import { listOf } from "../core/text.ts";
import { parseYaml, toYaml } from "../core/yaml.ts";
import { definitionFiles } from "../projects/api.ts";
import { type AutomationDeps, Name } from "./models.ts";

export const DefinitionKind = z.enum(["agents", "workflows", "schedules", "evals"]);
export type DefinitionKind = z.infer<typeof DefinitionKind>;

export interface DefinitionType<T> {
  kind: DefinitionKind;
  /** Given the names that a file may refer to, so that an unknown one is reported with its line. */
  schema(known: (kind: DefinitionKind) => string[]): z.ZodType<T>;
  builtIn?: Record<string, string>;
  /** Whether it runs commands or widens permissions. */
  needsTrust(definition: T): boolean;
}

export const Listed = z.object({
  name: z.string(),
  path: z.string().nullable().describe("Null for a built-in one"),
  description: z.string(),
  text: z.string(),
  error: ErrorDetail.nullable(),
});
export type Listed = z.infer<typeof Listed>;

export interface Definitions {
  /** A file with an error is listed with it, and does not hide the others. */
  list<T>(root: string, type: DefinitionType<T>): Promise<(Listed & { definition: T | undefined })[]>;
  /** Refuses one that is missing, has an error, or needs trust that it lacks. */
  use<T>(root: string, type: DefinitionType<T>, name: string): Promise<T>;
  /** Reads a text as if it were the file at this path. */
  parse<T>(root: string, type: DefinitionType<T>, path: string, text: string): Promise<T>;
  names(root: string, kind: DefinitionKind): string[];
  requireKnown(root: string, kind: DefinitionKind, name: string): void;
  /** Writes a new file, which the user has asked for and so trusts. */
  create(root: string, kind: DefinitionKind, name: string, value: unknown): Promise<string>;
}

export function createDefinitions(
  { projects, harnessIds }: Pick<AutomationDeps, "projects" | "harnessIds">,
  builtIn: Partial<Record<DefinitionKind, string[]>>,
): Definitions {
  const nameOf = (path: string): string => basename(path).replace(/\.ya?ml$/, "");
  const pathOf = (root: string, kind: DefinitionKind, name: string): string | undefined =>
    definitionFiles(root, kind).find((path) => nameOf(path) === name);
  const names: Definitions["names"] = (root, kind) => [
    ...new Set([...definitionFiles(root, kind).map(nameOf), ...(builtIn[kind] ?? [])]),
  ];
  const known = (root: string) => (kind: DefinitionKind) => [
    ...names(root, kind),
    ...(kind === "agents" ? [...harnessIds(), "auto"] : []),
  ];
  const textOf = (root: string, path: string | undefined, fallback = ""): string =>
    path ? decodeUsersText(path, readFileSync(join(root, path))) : fallback;

  function requireKnown(root: string, kind: DefinitionKind, name: string): void {
    if (names(root, kind).includes(name)) return;
    throw new GigaError(
      "not_found",
      say("automation.unknownDefinition", {
        kind: word(kind.slice(0, -1)),
        name,
        folder: kind,
        count: names(root, kind).length,
        known: listOf(names(root, kind)),
      }),
    );
  }

  return {
    names,
    requireKnown,
    parse: (root, type, path, text) => parseYaml(path, text, type.schema(known(root))),
    list: (root, type) =>
      Promise.all(
        names(root, type.kind).map(async (name) => {
          const path = pathOf(root, type.kind, name);
          const about = { name, path: path ?? null, text: "" };
          try {
            about.text = textOf(root, path, type.builtIn?.[name]);
            const definition = await parseYaml(path ?? name, about.text, type.schema(known(root)));
            const description = isRecord(definition) ? String(definition.description ?? "") : "";
            return { ...about, definition, description, error: null };
          } catch (error) {
            return { ...about, definition: undefined, description: "", error: toGigaError(error).toJSON() };
          }
        }),
      ),
    async use(root, type, name) {
      requireKnown(root, type.kind, name);
      const path = pathOf(root, type.kind, name);
      const text = textOf(root, path, type.builtIn?.[name]);
      // Asked before anything is awaited, so that the answer is about the text that was read.
      const isTrusted = !path || projects.trust.isFileTrusted(root, path);
      const definition = await parseYaml(path ?? name, text, type.schema(known(root)));
      if (isTrusted || !type.needsTrust(definition)) return definition;
      throw new GigaError("project_not_trusted", say("automation.notTrusted", { path }));
    },
    async create(root, kind, name, value) {
      const path = join(root, ".giga", kind, `${Name.parse(name)}.yaml`);
      if (pathOf(root, kind, name) || !isInside(root, resolveLinks(path))) {
        throw new GigaError("conflict", say("automation.fileExists", { path }));
      }
      const text = await toYaml(value);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: "wx" });
      projects.trust.grantFile(root, relative(root, path));
      return path;
    },
  };
}

/** A reference to another definition. An agent may be followed by `@HARNESS`. */
export function reference(known: (kind: DefinitionKind) => string[], kind: DefinitionKind): z.ZodType<string> {
  return z.string().superRefine((name, context) => {
    if (name.split("@").every((part) => known(kind).includes(part))) return;
    const why = say("automation.noneNamed", { kind: word(kind.slice(0, -1)), name });
    context.addIssue({ code: "custom", message: why.message, params: why });
  });
}
