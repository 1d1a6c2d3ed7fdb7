import { connect } from "../connection.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { openInBrowser } from "../terminal/browser.ts";

interface Flags {
  open: boolean;
  signOut?: boolean;
}

export const defineUi: Define = (command, cli) => {
  command
    .argument("[id]", "open this session")
    .option("--no-open", "only print the sign-in link")
    .option("--sign-out", "sign every browser out");
  examples(command, "giga ui", "giga ui ses_4f", "giga ui --no-open --json").action(
    async (sessionId: string | undefined, flags: Flags) => {
      const { client } = await connect(cli.folder, cli.env, "shared");
      if (flags.signOut) {
        return cli.out.result(await client.call("DELETE /api/cockpit/browsers"), () => "Every browser is signed out.");
      }

      await client.call("PUT /api/service/environment", { body: { env: cli.runEnvironment() } });
      const link = await client.call("POST /api/cockpit/links", { body: { sessionId, cwd: cli.cwd } });
      cli.out.result(link, ({ url }) => url);
      cli.out.aside("This link signs one browser in to the Cockpit, within ten minutes.");
      if (flags.open) await openInBrowser(link.url);
    },
  );
};
