import type { Harness } from "../../contracts/harness.ts";
import { newId } from "../../core/ids.ts";
import { connectInProcess, SCRIPTED_CAPABILITIES } from "../sdk/in-process.ts";

/** Answers with its prompt. It lets scripts and checks be tried without a model. */
export const echo: Harness = {
  id: "echo",
  name: "Echo",
  kind: "scripted",
  command: [],
  installHint: "",
  signInHint: "",
  capabilities: SCRIPTED_CAPABILITIES,
  projectFiles: [],
  connect: async () =>
    connectInProcess(async (turn) =>
      turn.emit({ type: "message.delta", data: { id: newId("msg"), text: turn.prompt } }),
    ),
};
