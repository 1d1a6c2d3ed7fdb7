import { DownloadIcon, PencilIcon, PlayIcon, Trash2Icon } from "lucide-react";
import { useState } from "react";
import type { McpServer } from "../../../../src/contracts/extensions.ts";
import type { Imported, Inventory } from "../../../../src/tools/api.ts";
import type { RouteName } from "../../../../src/ui/api.ts";
import { call } from "../../shared/api/client.ts";
import { refresh, useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button, type Choice, IconButton, Picker } from "../../shared/ui/controls.tsx";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Output, Section } from "../../shared/ui/layout.tsx";
import { ActionMenu } from "../../shared/ui/menu.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { serverForm } from "./server-form.ts";

const EFFECTS = ["allow", "ask", "deny"] as const;
const refreshes: RouteName[] = ["GET /api/mcp"];

function ServerRows({ server }: { server: McpServer }) {
  const { name: id, url, command, tools } = server;
  const [inventory, setInventory] = useState<Inventory>();
  const probe = useAction(async () => setInventory(await call("POST /api/mcp/{id}/probe", { id, body: {} })));
  const remove = useAction(
    async () => {
      const body = await call("DELETE /api/mcp/{id}", { id });
      toast(t("mcp.removed"), () => call("POST /api/mcp", { body, onlyNew: true }).then(() => refresh("GET /api/mcp")));
    },
    { refreshes },
  );
  const [answer, setAnswer] = useState<{ tool: string; text: string }>();
  const signIn = useAction(async () => {
    open((await call("POST /api/mcp/{id}/login", { id, body: {} })).url, "_blank", "noopener");
    await call("GET /api/mcp/{id}/login", { id });
    toast(t("mcp.signedIn", { name: id }));
  });
  const signOut = useAction(() => call("DELETE /api/mcp/{id}/login", { id }));
  const setEffect = useAction(
    ({ tool, chosen }: { tool: string; chosen: string }) => {
      const effect = EFFECTS.find((known) => known === chosen) ?? null;
      return call("PATCH /api/mcp/{id}/tools", { id, body: { tool, effect } });
    },
    { refreshes: [...refreshes, "POST /api/mcp/{id}/effects"] },
  );
  const described = new Map([
    ...Object.keys(tools).map((name) => [name, undefined] as const),
    ...(inventory?.tools ?? []).map(({ name, description }) => [name, description] as const),
  ]);
  const effects = useApi("POST /api/mcp/{id}/effects", { id, body: { tools: [...described.keys()] } }).data;
  /** What holds for a tool that has no rule of its own. */
  function inherited(tool: string): string {
    const effect = tools[tool] ? undefined : effects?.[tool];
    return effect ? t("mcp.byPattern", { effect: t(`mcp.${effect}`) }) : t("mcp.default");
  }
  return (
    <>
      <Item title={id} detail={url ?? command?.join(" ")}>
        {inventory && <Badge tone="good">{inventory.server}</Badge>}
        <Button busy={probe.isPending} onClick={() => probe.mutate()}>
          {t("mcp.probe")}
        </Button>
        <FormButton
          look="quiet"
          icon={PencilIcon}
          title={t("edit")}
          action={t("save")}
          {...serverForm(server)}
          refreshes={refreshes}
        />
        {url && (
          <ActionMenu
            label={t("install.actions", { name: id })}
            entries={[
              { label: t("mcp.login"), run: () => signIn.mutate() },
              { label: t("mcp.logout"), run: () => signOut.mutate() },
            ]}
          />
        )}
        <IconButton label={t("remove")} icon={Trash2Icon} onClick={() => remove.mutate()} />
      </Item>
      {[...described].map(([tool, description]) => (
        <Item
          key={tool}
          title={`${id}/${tool}`}
          detail={answer?.tool === tool ? <Output label={tool} text={answer.text} /> : description}
        >
          {description !== undefined && effects && effects[tool] !== "deny" && (
            <FormButton
              look="quiet"
              icon={PlayIcon}
              title={t("mcp.call")}
              action={t("mcp.call")}
              fields={[{ name: "json", label: t("mcp.arguments"), initial: "{}", lines: 4, secret: true }]}
              submit={async ({ json }) => {
                const { content } = await call("POST /api/mcp/{id}/call", {
                  id,
                  body: { tool, arguments: JSON.parse(json) },
                });
                setAnswer({ tool, text: content.map((part) => part.text ?? `(${part.type})`).join("\n") });
              }}
            />
          )}
          <Picker
            label={`${id}/${tool}`}
            value={tools[tool] ?? ""}
            choices={[["", inherited(tool)], ...EFFECTS.map((effect): Choice<string> => [effect, t(`mcp.${effect}`)])]}
            onChange={(chosen) => setEffect.mutate({ tool, chosen })}
          />
        </Item>
      ))}
    </>
  );
}

export function McpServers() {
  const query = useApi("GET /api/mcp");
  const [remarks, setRemarks] = useState<Imported[]>([]);
  async function importServers({ file }: { file: string }): Promise<void> {
    const { items } = await call("POST /api/mcp/import", { body: { file: file || undefined } });
    toast(t("mcp.imported", { added: items.filter(({ skipped }) => !skipped).length }));
    setRemarks(items.filter(({ skipped, variables }) => skipped || variables.length > 0));
  }
  const actions = (
    <>
      <FormButton
        icon={DownloadIcon}
        title={t("mcp.import")}
        action={t("mcp.import")}
        fields={[{ name: "file", label: t("mcp.file"), optional: true }]}
        submit={importServers}
        refreshes={refreshes}
      />
      <FormButton title={t("mcp.add")} action={t("add")} {...serverForm()} refreshes={refreshes} />
    </>
  );
  return (
    <Section title={t("mcp")} hint={t("mcp.hint")} actions={actions}>
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("mcp.none")}>
            {items.map((server) => (
              <ServerRows key={server.name} server={server} />
            ))}
            {remarks.map(({ source, name, skippedMessage, variables }) => (
              <Item
                key={`${source} ${name}`}
                title={`${name} · ${source}`}
                detail={skippedMessage ? said(skippedMessage) : t("mcp.export", { names: variables.join(", ") })}
              />
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}
