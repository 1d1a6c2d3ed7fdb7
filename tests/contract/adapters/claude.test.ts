import { describeConformance, describeMainJob, tool } from "./conformance.ts";

const options = ["red", "blue"].map((label) => ({ label, description: label }));

const dialect = {
  write: (file_path, content) => tool("Write", { file_path, content }),
  plan: (subject) => tool("TaskCreate", { subject, description: subject }),
  question: (question) =>
    tool("AskUserQuestion", { questions: [{ header: "Colour", question, multiSelect: false, options }] }),
};

describeMainJob("claude", dialect);
describeConformance("claude", dialect);
