import { asReported, type WorkbenchModule } from "../../sdk/workbench.ts";

// These would change the user's home configuration, or files behind GigaLoom's checkpoints.
export const geminiWorkbench: WorkbenchModule = (facts) => asReported(facts, ["extensions", "restore"]);
