import type { Harness } from "../../contracts/harness.ts";
import type { AgentNeeds, ModelAccessNeeds } from "../../contracts/sandbox.ts";

function add(
  needs: AgentNeeds,
  { keys = [], variables = [], reads = [], endpoints = [], env }: ModelAccessNeeds,
): AgentNeeds {
  return {
    ...needs,
    keys: [...needs.keys, ...keys],
    variables: [...(needs.variables ?? []), ...variables],
    reads: [...(needs.reads ?? []), ...reads],
    endpoints: [...needs.endpoints, ...endpoints],
    env: { ...env, ...needs.env },
  };
}

/** The harness of a run that reaches its model by itself, and so also needs its keys and hosts in the sandbox. */
export function withModelAccess(harness: Harness, model: string | null): Harness {
  const { sandbox } = harness;
  const access = sandbox?.modelAccess;
  if (!access) return harness;
  return {
    ...harness,
    sandbox: { ...sandbox, needs: (launch) => access(launch.env, model).reduce(add, sandbox.needs(launch)) },
  };
}
