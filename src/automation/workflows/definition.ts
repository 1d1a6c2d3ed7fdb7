import { type DefinitionType, reference } from "../definitions.ts";
import { type WorkflowFile, workflowSchema } from "./schema.ts";
import { checkWorkflow } from "./validation.ts";

const BUILT_IN = {
  "plan-implement-review": `description: Plans a task, asks you, implements it until the checks pass, and reviews it.
inputs:
  task: { description: What to do }
steps:
  - { id: plan, agent: planner, prompt: "{{inputs.task}}" }
  - { id: confirm, approval: "Carry out this plan?\\n\\n{{steps.plan.output}}" }
  - { id: implement, agent: implementer, prompt: "{{inputs.task}}\\n\\nFollow this plan:\\n{{steps.plan.output}}" }
  - { id: review, agent: reviewer, workspace: branch, prompt: "Review the uncommitted change. Its task was: {{inputs.task}}" }
outputs:
  review: "{{steps.review.output}}"
`,
  "parallel-review": `description: Reviews from three angles at once, and merges the findings.
inputs:
  subject: { description: What to review, default: the latest commit }
steps:
  - id: angles
    agent: reviewer
    workspace: branch
    for_each: [correctness, security, missing tests]
    prompt: "Review {{inputs.subject}} for {{item}} alone."
  - { id: summary, agent: reviewer, prompt: "Merge these reviews into one list without repeats:\\n\\n{{steps.angles.output}}" }
outputs:
  review: "{{steps.summary.output}}"
`,
};

export const WORKFLOWS: DefinitionType<WorkflowFile> = {
  kind: "workflows",
  builtIn: BUILT_IN,
  needsTrust: ({ permissions = "ask", steps }) =>
    permissions !== "ask" || steps.some(({ run, checks }) => run || checks?.length),
  schema: (known) =>
    workflowSchema(reference(known, "agents"), reference(known, "evals")).superRefine((workflow, context) =>
      checkWorkflow(workflow, (path, why) =>
        context.addIssue({ code: "custom", path, message: why.message, params: why }),
      ),
    ),
};
