import { asReported, type WorkbenchModule } from "../../sdk/workbench.ts";

/** OpenCode takes `/compact` without listing it. */
export const opencodeWorkbench: WorkbenchModule = (facts) => {
  const offer = asReported(facts, ["compact"]);
  const compact = { name: "compact", description: "Summarize the conversation to free up context" };
  return { ...offer, commands: [...offer.commands, compact] };
};
