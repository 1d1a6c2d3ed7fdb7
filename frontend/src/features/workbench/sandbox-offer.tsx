import { ShieldCheckIcon } from "lucide-react";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Badge, Item } from "../../shared/ui/layout.tsx";

/** Recommends the sandbox as the user's default, where it can start. */
export function SandboxOffer() {
  const isAvailable = useApi("GET /api/sandbox", { query: {} }).data?.available;
  const profile = useApi("GET /api/settings").data?.items.find(({ key }) => key === "permissions")?.value;
  const choose = useAction(() => call("PUT /api/settings/{id}", { id: "permissions", body: { value: "sandbox" } }), {
    refreshes: ["GET /api/settings"],
  });
  if (!isAvailable) return null;
  return (
    <Item title={t("sandbox.title")} detail={t("sandbox.hint")}>
      {profile === "sandbox" ? (
        <Badge tone="good">{t("sandbox.chosen")}</Badge>
      ) : (
        <Button icon={ShieldCheckIcon} busy={choose.isPending} onClick={() => choose.mutate()}>
          {t("sandbox.choose")}
        </Button>
      )}
    </Item>
  );
}
