import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, plain } from "../terminal/text.ts";

export const defineFiles: Define = (command, cli) => {
  command
    .argument("<id>", "a run or session id, or the start of one")
    .argument("[path]", "a folder to list or a file to print, relative to the worktree");
  examples(command, "giga files ses_4f", "giga files ses_4f src/main.ts").action(
    async (id: string, path: string | undefined) => {
      const entry = await cli.call("GET /api/sessions/{id}/files", { id, query: { path } });
      cli.out.result(entry, (found) =>
        found.kind === "file"
          ? plain(found.text ?? "").replace(/\n$/, "")
          : found.entries.map(({ name, kind }) => oneLine(name) + (kind === "folder" ? "/" : "")).join("\n"),
      );
      if (cli.out.json) return;
      if (entry.kind === "file" && entry.text === null) cli.out.note(`A binary file of ${entry.size} bytes.`);
      else if (entry.truncated) cli.out.note("Only the start is shown.");
    },
  );
};
