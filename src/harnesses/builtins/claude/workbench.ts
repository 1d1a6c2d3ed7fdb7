import { asReported, type WorkbenchModule } from "../../sdk/workbench.ts";

// These change the conversation's identity or the settings that GigaLoom holds, or need Claude's own screen.
const HIDDEN = ["clear", "resume", "model", "effort", "permissions", "login", "logout", "exit", "config", "rename"];

export const claudeWorkbench: WorkbenchModule = (facts) => {
  const offer = asReported(facts, HIDDEN);
  // Claude lists its default as a model named "default", which is what choosing none means.
  return { ...offer, models: offer.models.filter(({ id }) => id !== "default") };
};
