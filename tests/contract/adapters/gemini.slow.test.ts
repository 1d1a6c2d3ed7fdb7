import { describeConformance, tool } from "./conformance.ts";

describeConformance("gemini", {
  write: (file_path, content) => tool("write_file", { file_path, content }),
});
