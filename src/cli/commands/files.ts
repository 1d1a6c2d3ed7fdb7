import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, plain } from "../terminal/text.ts";

export const defineFiles: Define = (command, cli) => {
  command
    .argument("<id>", "a run or session id, or the start of one")
    .argument("[path]", "a folder to list or a file to print, relative to the worktree")
    .option("--find <letters>", "list the files whose path has these letters, best first");
  examples(command, "giga files ses_4f", "giga files ses_4f src/main.ts").action(
    async (id: string, path: string | undefined, { find }: { find?: string }) => {
      if (find !== undefined) {
        const found = await cli.call("GET /api/files", { query: { sessionId: id, q: find } });
        return cli.out.result(found, ({ items }) => items.map(oneLine).join("\n"));
      }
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
