import type { Cli } from "../context.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { requireConfirmation } from "../targets.ts";
import { indent, oneLine, plain } from "../terminal/text.ts";

async function recommendSandbox(cli: Cli): Promise<void> {
  const [{ available }, settings] = await Promise.all([
    cli.call("GET /api/sandbox", { query: { searchPath: cli.env.PATH } }),
    cli.call("GET /api/settings"),
  ]);
  if (!available || settings.items.some(({ key, value }) => key === "permissions" && value === "sandbox")) return;
  cli.out.note(
    "Recommended: let agents work without questions inside a sandbox, with `giga settings set permissions sandbox`.",
  );
}

export const defineInit: Define = (command, cli) => {
  command
    .option("--dry-run", "only show what would be written")
    .option("--undo", "remove the file again, unless you edited it")
    .option("-y, --yes", "do not ask");
  examples(command, "giga init", "giga init --undo").action(
    async (flags: { dryRun?: boolean; undo?: boolean; yes?: boolean }) => {
      const { out, cwd } = cli;
      if (flags.undo) {
        return out.result(
          await cli.call("DELETE /api/project/init", { query: { cwd } }),
          ({ path }) => `Removed ${oneLine(path)}.`,
        );
      }
      const plan = await cli.call("GET /api/project/init", { query: { cwd, searchPath: cli.env.PATH } });
      const { warnings } = plan;
      const willAsk = !plan.exists && !flags.dryRun;
      if (!out.json) {
        if (willAsk) out.note(indent(plain(plan.content).trimEnd(), "│ "));
        for (const { message, remedy } of warnings) {
          out.note(`${out.stderr.paint.yellow("warning:")} ${oneLine(`${message} ${remedy}`)}`);
        }
      }
      if (plan.exists) return out.result(plan, ({ path }) => `${oneLine(path)} already exists, and was left as it is.`);
      if (flags.dryRun) return out.result(plan, ({ content }) => plain(content).trimEnd());
      await requireConfirmation(cli, flags.yes, `Write this to ${oneLine(plan.path)}?`);
      const written = await cli.call("POST /api/project/init", {
        body: { cwd, digest: plan.digest, searchPath: cli.env.PATH },
      });
      out.result({ ...written, warnings }, ({ path }) => `Wrote ${oneLine(path)}. \`giga init --undo\` removes it.`);
      if (out.json) return;
      out.note("To try these commands in a fresh worktree, with no agent, run `giga task start --dry-run`.");
      await recommendSandbox(cli);
    },
  );
};
