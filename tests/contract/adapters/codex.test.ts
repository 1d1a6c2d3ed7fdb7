import { describeConformance, describeMainJob, tool } from "./conformance.ts";

const options = ["red", "blue"].map((label) => ({ label, description: label }));

const dialect = {
  write: (file, content) =>
    tool("exec_command", {
      cmd: `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${file}\n+${content}\n*** End Patch\nEOF`,
    }),
  plan: (step) => tool("update_plan", { plan: [{ step, status: "in_progress" }] }),
  question: (question) => tool("request_user_input", { questions: [{ id: "q", header: "Colour", question, options }] }),
  homeConfig: ".codex/config.toml",
};

describeMainJob("codex", dialect);
describeConformance("codex", dialect);
