export { Inventory, ToolResult } from "./mcp/client.ts";
export { Imported } from "./mcp/models.ts";
export { effectOn } from "./profiles.ts";
export { createTools, type Tools } from "./service.ts";
