import * as z from "zod";
import { AGENTS } from "./agents/definition.ts";
import { type Definitions, Listed } from "./definitions.ts";
import { EVALS } from "./evaluations/definition.ts";
import { WORKFLOWS } from "./workflows/definition.ts";

export const DefinitionListing = Listed.extend({
  inputs: z.array(z.object({ name: z.string(), default: z.string().optional(), description: z.string().optional() })),
});
export type DefinitionListing = z.infer<typeof DefinitionListing>;

export type ListedKind = "agents" | "workflows" | "evals";

/** A project's definitions of one kind, with the inputs that starting each one takes. */
export async function listDefinitions(
  definitions: Definitions,
  root: string,
  kind: ListedKind,
): Promise<DefinitionListing[]> {
  if (kind === "workflows") {
    const workflows = await definitions.list(root, WORKFLOWS);
    return workflows.map(({ definition, ...about }) => ({
      ...about,
      inputs: Object.entries(definition?.inputs ?? {}).map(([name, input]) => ({ name, ...input })),
    }));
  }
  const listed = kind === "agents" ? await definitions.list(root, AGENTS) : await definitions.list(root, EVALS);
  return listed.map(({ definition: _, ...about }) => ({ ...about, inputs: [] }));
}
