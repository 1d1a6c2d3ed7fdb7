import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import * as z from "zod";
import { ErrorDetail } from "../../contracts/serialization.ts";
import { VERSION } from "../../core/version.ts";
import { ROUTES } from "../routers/table.ts";

const json = (schema: z.ZodType) => ({ "application/json": { schema } });

export function openApiDocument(): unknown {
  const api = new OpenAPIHono();
  api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  for (const { method, path, definition } of ROUTES) {
    const { summary, query, body, reply, streams, status = 200 } = definition;
    const content = {
      ...(reply instanceof z.ZodNever ? {} : json(reply)),
      ...(streams && { [streams]: { schema: z.string() } }),
    };
    api.openAPIRegistry.registerPath({
      method: method.toLowerCase() as RouteConfig["method"],
      path,
      summary,
      request: {
        params: path.includes("{id}") ? z.object({ id: z.string() }) : undefined,
        query: query instanceof z.ZodObject ? query : undefined,
        body: body && { content: json(body) },
      },
      responses: {
        [status]: { description: summary, content },
        default: { description: "What went wrong, and what to do", content: json(z.object({ error: ErrorDetail })) },
      },
    });
  }
  return api.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "GigaLoom", version: VERSION },
    security: [{ token: [] }],
  });
}
