import * as z from "zod";
import { McpServer } from "../../contracts/extensions.ts";
import { Message } from "../../contracts/serialization.ts";

export const Imported = z.object({
  source: z.string(),
  name: z.string(),
  server: McpServer.optional(),
  variables: z.array(z.string()).describe("Secrets were left behind, so these must be set"),
  ignored: z.array(z.string()).optional().describe("Its settings that have no effect here"),
  skipped: z.string().optional().describe("Why it was left out"),
  skippedMessage: Message.optional(),
});
export type Imported = z.infer<typeof Imported>;

export const skippedFor = (why: Message) => ({ skipped: why.message, skippedMessage: why });
