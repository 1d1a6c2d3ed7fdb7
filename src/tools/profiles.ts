import picomatch from "picomatch";
import type { McpServer } from "../contracts/extensions.ts";
import type { Rule } from "../contracts/permissions.ts";

/** The longest pattern that matches decides, so `*` can deny all but the tools that are named. */
export function effectOn({ tools }: McpServer, tool: string): Rule["effect"] | undefined {
  if (Object.hasOwn(tools, tool)) return tools[tool];
  const [best] = Object.entries(tools)
    .filter(([pattern]) => picomatch.isMatch(tool, pattern, { bash: true, dot: true, nonegate: true }))
    .sort(([a], [b]) => b.length - a.length);
  return best?.[1];
}
