import * as z from "zod";
import { ExtensionName } from "../../contracts/extensions.ts";
import { Rule } from "../../contracts/permissions.ts";

const Text = z
  .string()
  .max(16_384)
  .regex(/^[^\0]*$/, "must be text");

export const McpServer = z
  .strictObject({
    name: ExtensionName.max(32),
    command: z.array(Text).min(1).max(200).optional().describe("A program that speaks MCP on its standard streams"),
    env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), Text).default({}),
    url: Text.regex(/^(https?:\/\/[^\s/]|\$\{)\S*$/, "must be an http or https address").optional(),
    transport: z.enum(["http", "sse"]).optional().describe("For a URL; http by default"),
    headers: z
      .record(z.string().regex(/^[\w-]+$/), Text.regex(/^[ -~]*$/, "must be one line of plain text"))
      .default({}),
    tools: z
      .record(Rule.shape.pattern.unwrap(), Rule.shape.effect)
      .default({})
      .describe("By tool name; * is a wildcard"),
  })
  .refine(({ command, url }) => !command !== !url && command?.[0] !== "", "needs a command or a URL, and not both");
export type McpServer = z.infer<typeof McpServer>;
