import * as z from "zod";

type Schema = z.core.JSONSchema._JSONSchema;

/** A schema as a list of facts, one for each type that a field can have. */
function factsOf(schema: Schema | undefined, path: string, named: Map<string, string>): string[] {
  if (typeof schema !== "object") return [`${path}: any`];
  const name = path && named.get(JSON.stringify(schema.properties));
  if (name) return [`${path}: ${name}`];
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap((choice) => factsOf(choice, path, named));
  if (schema.properties) {
    return Object.entries(schema.properties).flatMap(([key, field]) =>
      factsOf(field, `${path}.${key}${schema.required?.includes(key) ? "" : "?"}`, named),
    );
  }
  if (schema.items) return [schema.items].flat().flatMap((item) => factsOf(item, `${path}[]`, named));
  return (
    (schema.enum ?? (schema.const === undefined ? undefined : [schema.const]))?.map(
      (value) => `${path}: ${JSON.stringify(value)}`,
    ) ?? [`${path}: ${schema.type ?? "any"}`]
  );
}

/** A schema among `types` is named, and not spelled out, wherever it occurs. */
export function createShaper(
  types: Record<string, z.ZodType>,
): (type: z.ZodType | undefined, path: string, io?: "input") => string[] {
  const jsonOf = (type: z.ZodType, io: "input" | "output" = "output") =>
    z.toJSONSchema(type, { io, unrepresentable: "any" });
  const named = new Map(Object.entries(types).map(([name, type]) => [JSON.stringify(jsonOf(type).properties), name]));
  return (type, path, io) => (type ? [...new Set(factsOf(jsonOf(type, io), path, named))] : []);
}
