import { text } from "node:stream/consumers";
import { minimalEnvironment } from "../../core/environment.ts";
import { deliverText, readInput } from "../files.ts";
import { choice, examples, ID_HELP } from "../parser.ts";
import type { Define } from "../registry.ts";
import { targetOf } from "../targets.ts";
import { oneLine } from "../terminal/text.ts";

export const defineReceipt: Define = (group, cli) => {
  examples(group, "giga receipt export --output receipt.html", "giga receipt verify receipt.html --commit HEAD");
  group
    .command("export")
    .description("Write a session's signed receipt as JSON, or as a page")
    .argument("[id]", ID_HELP)
    .option("-o, --output <file>", "write to this file")
    .addOption(choice("--format <format>", "default: by the file's name, else json", ["json", "html"]))
    .action(async (typed: string | undefined, { output, format }: { output?: string; format?: string }) => {
      const id = await targetOf(cli, typed, "latest");
      const asPage = format ? format === "html" : /\.html?$/i.test(output ?? "");
      const content = asPage
        ? await text(await cli.open("GET /api/sessions/{id}/receipt", { id, query: { format: "html" } }))
        : `${JSON.stringify(await cli.call("GET /api/sessions/{id}/receipt", { id, query: {} }), null, 2)}\n`;
      await deliverText(cli, content, output);
    });
  group
    .command("verify")
    .description("Check a receipt, offline")
    .argument("<file>")
    .option("--key <fingerprint>", "accept this key, instead of this installation's")
    .option("--commit <ref>", "also prove that this commit is the receipt's change")
    .action(async (file: string, { key, commit: ref }: { key?: string; commit?: string }) => {
      const { verifyReceipt } = await import("../../review/api.ts");
      const commit = ref === undefined ? undefined : { ref, cwd: cli.cwd, env: minimalEnvironment(cli.env) };
      cli.out.result(await verifyReceipt(readInput(file), { folder: cli.folder, key, commit }), (verified, paint) =>
        [
          `${paint.green("Verified:")} ${oneLine(verified.title)}`,
          ...(verified.commit ? [`Commit ${verified.commit.slice(0, 12)} is this change.`] : []),
          ...verified.warnings.map((warning) => `${paint.yellow("note:")} ${oneLine(warning)}`),
        ].join("\n"),
      );
    });
  group
    .command("key")
    .description("Print the fingerprint that others need to verify your receipts")
    .action(async () => cli.out.result(await cli.call("GET /api/receipts/key"), ({ fingerprint }) => fingerprint));
};

export const defineSupport: Define = (group, cli) => {
  examples(group, "giga support export --output support.json")
    .command("export", { isDefault: true })
    .description("Write a bundle for a bug report, with no prompt, code, path or secret")
    .option("-o, --output <file>", "write to this file")
    .action(async ({ output }: { output?: string }) =>
      deliverText(cli, `${JSON.stringify(await cli.call("GET /api/support"), null, 2)}\n`, output),
    );
};
