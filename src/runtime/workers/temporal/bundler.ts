// A program of its own, which prints the workflow's code as Temporal runs it. The bundle must be made by the
// Temporal packages that are installed, so the build cannot make it.
import { join } from "node:path";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";

const workflowsPath = join(import.meta.dirname, "workflow.mjs");
const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger("ERROR") });
process.stdout.write(code);
