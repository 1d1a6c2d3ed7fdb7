import { asReported, type WorkbenchModule } from "../../sdk/workbench.ts";

export const COMPACT_COMMAND = "/compact";

/** Codex's slash commands belong to its terminal UI. This one has a call of its own in the protocol. */
export const codexWorkbench: WorkbenchModule = (facts) => ({
  ...asReported(facts),
  commands: [{ name: COMPACT_COMMAND.slice(1), description: "Summarize the conversation to free up context" }],
});
