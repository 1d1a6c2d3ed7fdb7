import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine } from "../terminal/text.ts";

export const defineTeam: Define = (group, cli) => {
  examples(group, "giga service start --listen 0.0.0.0:8443", "giga team list");
  group
    .command("list")
    .description("List who is signed in")
    .action(async () =>
      cli.out.list(await cli.call("GET /api/team/people"), {
        row: ({ name, role }) => [oneLine(name), role],
        empty: "Nobody is signed in.",
      }),
    );
  group
    .command("revoke")
    .description("End a person's sign-ins at once. To keep them out, also take them out of config.toml")
    .argument("<person>")
    .action(async (id: string) =>
      cli.out.result(await cli.call("DELETE /api/team/people/{id}", { id }), () => `${oneLine(id)} is signed out.`),
    );
};
