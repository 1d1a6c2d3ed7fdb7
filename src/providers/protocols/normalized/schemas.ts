import { isRecord } from "../../../core/json-codec.ts";
import { type JsonSchema, ModelError } from "./form.ts";

const MAX_DEPTH = 24;
const MAX_NODES = 20_000;
const FORMATS = ["date", "date-time", "time"];

interface Walk {
  root: JsonSchema;
  /** The references being expanded. One that comes round again ends as a plain object. */
  trail: readonly string[];
  budget: { nodes: number };
}

const schemaIn = (value: unknown): JsonSchema => (isRecord(value) ? value : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function flatten(given: JsonSchema, walk: Walk): [JsonSchema, Walk] {
  const { $ref, allOf, anyOf, oneOf, ...own } = given;
  if (--walk.budget.nodes < 0) {
    throw new ModelError(400, "A tool's schema is too large once its references are expanded.");
  }
  if (typeof $ref === "string") {
    if (walk.trail.includes($ref) || walk.trail.length > MAX_DEPTH) return [{ type: "object", ...own }, walk];
    const target = $ref
      .split("/")
      .slice(1)
      .reduce<unknown>((node, key) => schemaIn(node)[key], walk.root);
    return flatten({ ...schemaIn(target), ...own }, { ...walk, trail: [...walk.trail, $ref] });
  }
  const choice = [...listIn(anyOf), ...listIn(oneOf)].find((option) => schemaIn(option).type !== "null");
  let merged = own;
  let inner = walk;
  for (const piece of [...listIn(allOf), ...(choice ? [choice] : [])]) {
    const [flat, after] = flatten(schemaIn(piece), inner);
    const properties = { ...schemaIn(flat.properties), ...schemaIn(merged.properties) };
    const required = [...listIn(flat.required), ...listIn(merged.required)];
    merged = { ...flat, ...merged, properties, required };
    inner = after;
  }
  return [merged, inner];
}

function simplify(given: unknown, outer: Walk): JsonSchema {
  const [schema, walk] = flatten(schemaIn(given), outer);
  const values = "const" in schema ? [schema.const] : listIn(schema.enum);
  const withoutProperties = schema.items ? "array" : "string";
  const implied = Object.keys(schemaIn(schema.properties)).length > 0 ? "object" : withoutProperties;
  const type =
    [schema.type]
      .flat()
      .find((name) => typeof name === "string" && name !== "null")
      ?.toString()
      .toLowerCase() ?? implied;
  const simple: JsonSchema = { type, description: schema.description };
  if (type === "string" && values.some((value) => typeof value === "string")) {
    simple.enum = values.filter((value) => typeof value === "string");
  }
  if (FORMATS.includes(String(schema.format))) simple.format = schema.format;
  if (type === "array") simple.items = simplify([schema.items].flat()[0], walk);
  if (type !== "object") return simple;
  const properties = Object.fromEntries(
    Object.entries(schemaIn(schema.properties)).map(([name, property]) => [name, simplify(property, walk)]),
  );
  const required = [...new Set(listIn(schema.required))].filter((name) => Object.hasOwn(properties, String(name)));
  return { ...simple, properties, ...(required.length > 0 && { required }) };
}

/** The subset that Gemini and GigaChat accept: no references or choices, a type everywhere, and no other keyword. */
export function simpleSchema(root: JsonSchema): JsonSchema {
  return simplify({ type: "object", ...root }, { root, trail: [], budget: { nodes: MAX_NODES } });
}
