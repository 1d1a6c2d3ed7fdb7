import { describeConformance, tool } from "./conformance.ts";

describeConformance("opencode", {
  write: (filePath, content) => tool("write", { filePath, content }),
  plan: (content) => tool("todowrite", { todos: [{ content, status: "in_progress", priority: "high" }] }),
  retriesRateLimits: true,
});
