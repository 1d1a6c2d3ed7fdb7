import * as z from "zod";
import { AgentFacts } from "../../contracts/harness.ts";

/** What a composer offers for one agent. */
export const Workbench = z.object({
  models: AgentFacts.shape.models,
  efforts: z.array(z.string()).describe("For the agent's default model, and for one that it does not list"),
  commands: AgentFacts.shape.commands,
});
export type Workbench = z.infer<typeof Workbench>;

/** Turns what a running agent reports into what is worth offering. */
export type WorkbenchModule = (facts: AgentFacts) => Workbench;

/** All that the agent reports, but for the `hidden` commands. */
export function asReported({ model, models, commands }: AgentFacts, hidden: readonly string[] = []): Workbench {
  return {
    models,
    efforts: (models.find(({ id }) => id === model) ?? models[0])?.efforts ?? [],
    commands: commands.filter(({ name }) => !hidden.includes(name.split(" ")[0] ?? name)),
  };
}
