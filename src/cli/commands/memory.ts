import { collect, examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine } from "../terminal/text.ts";

export const defineMemory: Define = (group, cli) => {
  examples(group, 'giga memory add "Amounts are in cents" --tag billing', 'giga run "…" --memory billing');
  group
    .command("add")
    .description("Add a note that this project's agents are told")
    .argument("<text...>")
    .option("--tag <tag>", "a tag by which --memory can choose the note (repeatable)", collect)
    .action(async (words: string[], { tag }: { tag?: string[] }) =>
      cli.out.result(
        await cli.call("POST /api/memory", { body: { cwd: cli.cwd, text: words.join(" "), tags: tag } }),
        ({ id }) => id,
      ),
    );
  group
    .command("list", { isDefault: true })
    .description("List the notes")
    .option("--tag <tag>", "only those with this tag (repeatable)", collect)
    .action(async ({ tag }: { tag?: string[] }) =>
      cli.out.list(await cli.call("GET /api/memory", { query: { cwd: cli.cwd, tag } }), {
        row: ({ id, tags, text }, paint) => [id, paint.dim(tags.join(",")), oneLine(text)],
        empty: `No notes ${tag ? "with that tag" : "yet"}. Add one with \`giga memory add\`.`,
      }),
    );
  group
    .command("remove")
    .description("Remove a note")
    .argument("<id>")
    .action(async (id: string) =>
      cli.out.result(
        await cli.call("DELETE /api/memory/{id}", { id, query: { cwd: cli.cwd } }),
        ({ text }) => `Removed: ${oneLine(text)}`,
      ),
    );
};
