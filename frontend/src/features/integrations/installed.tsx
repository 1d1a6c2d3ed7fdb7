import { Undo2Icon } from "lucide-react";
import type { Installation } from "../../../../src/integrations/api.ts";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { ActionMenu } from "../../shared/ui/menu.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { type Change, PlanDialog, previewChange } from "./plan-dialog.tsx";

function Row({ installation, onChange }: { installation: Installation; onChange(change: Change): void }) {
  const { name, kind, version, root, agents, enabled } = installation;
  const place = { scope: root ? "project" : "user", cwd: root ?? undefined } as const;
  const verify = useAction(() => call("POST /api/integrations/{id}/verify", { id: name, body: place }));
  const actions = ["update", enabled ? "disable" : "enable", "remove"] as const;
  return (
    <Item
      title={`${name} ${version}`}
      detail={[t(`kind.${kind}`), agents.join(", "), root].filter(Boolean).join(" · ")}
    >
      {!enabled && <Badge tone="warn">{t("install.disabled")}</Badge>}
      {enabled &&
        verify.data?.items.map(({ agent, status }) => (
          <Badge key={agent} tone={status === "missing" ? "bad" : "good"}>
            {agent}: {t(`seen.${status}`)}
          </Badge>
        ))}
      <Button disabled={!enabled} busy={verify.isPending} onClick={() => verify.mutate()}>
        {t("install.verify")}
      </Button>
      <ActionMenu
        label={t("install.actions", { name })}
        entries={actions.map((action) => ({
          label: t(`install.${action}`),
          run: () => onChange({ ...place, action, names: [name] }),
        }))}
      />
    </Item>
  );
}

export function Installed() {
  const query = useApi("GET /api/integrations");
  const preview = useAction(previewChange);
  const { action = "undo", names = [] } = preview.variables ?? {};
  const undo = (
    <Button icon={Undo2Icon} onClick={() => preview.mutate({ action: "undo" })}>
      {t("install.undo")}
    </Button>
  );
  return (
    <Section title={t("installed")} actions={undo}>
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("installed.none")}>
            {items.map((one) => (
              <Row key={`${one.name} ${one.root}`} installation={one} onChange={preview.mutate} />
            ))}
          </List>
        )}
      </Loaded>
      {preview.data && action !== "install" && (
        <PlanDialog
          title={`${t(`install.${action}`)} ${names.join()}`.trim()}
          plan={preview.data}
          isUndo={action === "undo"}
          onClose={preview.reset}
        />
      )}
    </Section>
  );
}
