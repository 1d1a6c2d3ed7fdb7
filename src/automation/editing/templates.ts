import type { DefinitionKind } from "../definitions.ts";

/** What a new file of each kind starts as. Each is valid as it stands. */
export const TEMPLATES: Record<DefinitionKind, string> = {
  agents: `description: Updates the docs to match the code.

# Without these, the default agent and its default model are used.
# harness: claude
# model: sonnet

mode: edit # or plan, or read
instructions: |
  Change only documentation. Keep each page's tone.

# checks: [npm run lint]
`,
  workflows: `description: Makes a change, reviews it, and asks you.

inputs:
  task: { description: What to do }

# A step follows the one before it, unless it names others in \`needs\`.
steps:
  - id: implement
    agent: implementer
    prompt: "{{inputs.task}}"

  - id: review
    agent: reviewer
    prompt: Review the uncommitted change.

  - id: confirm
    approval: "Keep this change? {{steps.review.output}}"
`,
  schedules: `description: Reviews the latest commits each weekday morning.

# One of cron, every (such as 6h) and at (such as 2030-01-31T09:00).
cron: 0 9 * * 1-5
# timezone: Europe/Berlin

# One of prompt, workflow and eval.
agent: reviewer
prompt: Review the commits of the last day.
`,
  evals: `description: Compares agents on this project's own tasks.

# Without a list, the default agent is measured.
# agents: [codex, claude]
repetitions: 3

cases:
  - id: changelog
    prompt: Add a CHANGELOG.md with a section named Unreleased.
    # A case passes when all its graders do. Others are \`command\` and \`judge\`.
    graders:
      - { file: CHANGELOG.md, contains: Unreleased }
`,
};
