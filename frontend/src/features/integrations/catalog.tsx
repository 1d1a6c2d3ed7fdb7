import { PlusIcon, RefreshCwIcon } from "lucide-react";
import { useState } from "react";
import type { PackageKind } from "../../../../src/contracts/plugins.ts";
import type { CatalogEntry } from "../../../../src/integrations/api.ts";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi, usePages } from "../../shared/api/queries.ts";
import { describe, t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button, Picker, SearchBox } from "../../shared/ui/controls.tsx";
import { Badge, Item, List } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { InstallDialog } from "./install-dialog.tsx";

const KINDS = ["mcp", "skill", "plugin", "agent"] as const;

export function SyncButton() {
  const sync = useAction(() => call("POST /api/catalog/sync", { body: {} }), {
    refreshes: ["GET /api/catalog", "GET /api/catalog/sources"],
  });
  return (
    <Button icon={RefreshCwIcon} busy={sync.isPending} onClick={() => sync.mutate()}>
      {t("catalog.sync")}
    </Button>
  );
}

export function CatalogSearch() {
  const [q, setQ] = useState("");
  const [kind, setKind] = useState<PackageKind | "">("");
  const [chosen, setChosen] = useState<CatalogEntry | "other">();
  const query = { q, kind: kind || undefined };
  const { items, error, more } = usePages("GET /api/catalog", query, (cursor) =>
    call("GET /api/catalog", { query: { ...query, cursor } }),
  );
  const stale =
    useApi("GET /api/catalog/sources").data?.items.flatMap((source) => (source.stale ? source.id : [])) ?? [];
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-2">
        <SearchBox label={t("catalog.search")} className="min-w-56 flex-1" value={q} onChange={setQ} />
        <Picker<PackageKind | "">
          label={t("catalog")}
          value={kind}
          choices={[["", t("catalog.all")], ...KINDS.map((one) => [one, t(`kind.${one}`)] as const)]}
          onChange={setKind}
        />
        <SyncButton />
        <Button icon={PlusIcon} onClick={() => setChosen("other")}>
          {t("install.own")}
        </Button>
      </div>
      {stale.length > 0 && <p className="text-sm text-warn">{t("catalog.stale", { names: stale.join(", ") })}</p>}
      <Loaded query={{ data: items, error }}>
        {(entries) => (
          <List empty={t("nothing.found")}>
            {entries.map((entry) => (
              <Item
                key={entry.id}
                title={
                  <>
                    {entry.name}{" "}
                    <span className="font-normal text-muted">
                      {entry.id} {entry.version}
                    </span>
                  </>
                }
                detail={
                  <span className="line-clamp-2">
                    {said(
                      entry.problemMessage ??
                        entry.problem ??
                        describe(entry.id.startsWith("bundled/"), entry.name, entry.description),
                    )}
                  </span>
                }
              >
                {entry.kind && <Badge>{t(`kind.${entry.kind}`)}</Badge>}
                <Button
                  disabled={entry.problem !== null}
                  aria-label={`${t("install")} ${entry.name}`}
                  onClick={() => setChosen(entry)}
                >
                  {t("install")}
                </Button>
              </Item>
            ))}
          </List>
        )}
      </Loaded>
      {more && <Button onClick={more}>{t("catalog.more")}</Button>}
      {chosen && <InstallDialog entry={chosen === "other" ? undefined : chosen} onClose={() => setChosen(undefined)} />}
    </div>
  );
}
