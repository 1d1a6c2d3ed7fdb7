import type { Setting } from "../../projects/api.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { oneLine, table } from "../terminal/text.ts";

const shown = ({ value }: Setting): string => (value === null ? "-" : oneLine(String(value)));

export const defineSettings: Define = (group, cli) => {
  examples(group, "giga settings", "giga settings set agent codex", "giga settings unset service.parallel_runs");

  async function change(id: string, value: string | null): Promise<void> {
    const setting = await cli.call("PUT /api/settings/{id}", { id, body: { value } });
    cli.out.result(setting, () => `${setting.key} is ${setting.value === null ? "not set" : `now ${shown(setting)}`}.`);
    if (id.startsWith("service.")) cli.out.aside("It takes effect when the service next starts.");
  }

  group
    .command("list", { isDefault: true })
    .description("List the settings. Those that you changed are marked with *")
    .action(async () =>
      cli.out.result(await cli.call("GET /api/settings"), ({ items }, paint) =>
        table(items.map((one) => [one.key, shown(one) + (one.isSet ? " *" : ""), paint.dim(one.description)])),
      ),
    );
  group
    .command("get")
    .description("Print one setting's value")
    .argument("<key>")
    .action(async (id: string) =>
      cli.out.result(await cli.call("GET /api/settings/{id}", { id }), ({ value }) => oneLine(String(value ?? ""))),
    );
  group
    .command("set")
    .description("Change one setting. The rest of config.toml stays as it is")
    .argument("<key>")
    .argument("<value>")
    .action(change);
  group
    .command("unset")
    .description("Go back to a setting's default")
    .argument("<key>")
    .action((id: string) => change(id, null));
};
