import * as z from "zod";
import { ErrorDetail } from "../../contracts/serialization.ts";
import { VERSION } from "../../core/version.ts";
import type { Route } from "../routers/route.ts";
import { ROUTES } from "../routers/table.ts";

function schemaOf(type: z.ZodType, io: "input" | "output") {
  const { $schema: _, ...schema } = z.toJSONSchema(type, { io, unrepresentable: "any" });
  return schema;
}

const json = (type: z.ZodType, io: "input" | "output") => ({ "application/json": { schema: schemaOf(type, io) } });

function parametersOf(path: string, query: z.ZodType | undefined): unknown[] {
  const { properties = {}, required = [] } = query ? schemaOf(query, "input") : {};
  return [
    ...(path.includes("{id}") ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }] : []),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
  ];
}

function operationOf(path: string, { summary, internal, query, body, reply, streams, status }: Route): unknown {
  const content = {
    ...(reply instanceof z.ZodNever ? {} : json(reply, "output")),
    ...(streams && { [streams]: { schema: { type: "string" } } }),
  };
  return {
    summary,
    "x-internal": internal,
    parameters: parametersOf(path, query),
    requestBody: body && { content: json(body, "input") },
    responses: {
      [status ?? 200]: { description: summary, content },
      default: { $ref: "#/components/responses/Failure" },
    },
  };
}

export function openApiDocument(): unknown {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const { method, path, definition } of ROUTES) {
    paths[path] = { ...paths[path], [method.toLowerCase()]: operationOf(path, definition) };
  }
  const Failure = {
    description: "What went wrong, and what to do",
    content: json(z.object({ error: ErrorDetail }), "output"),
  };
  return {
    openapi: "3.1.0",
    info: { title: "GigaLoom", version: VERSION },
    security: [{ token: [] }],
    paths,
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } }, responses: { Failure } },
  };
}
