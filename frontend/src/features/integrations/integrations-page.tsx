import { useNavigate, useSearch } from "@tanstack/react-router";
import { t } from "../../shared/lib/preferences.ts";
import { Segments } from "../../shared/ui/controls.tsx";
import { PageFrame } from "../../shared/ui/layout.tsx";
import { CatalogSearch } from "./catalog.tsx";
import { Installed } from "./installed.tsx";
import { Sources } from "./sources.tsx";

const SECTIONS = { catalog: CatalogSearch, installed: Installed, sources: Sources };
const NAMES = Object.keys(SECTIONS) as (keyof typeof SECTIONS)[];

export function IntegrationsPage() {
  const { section } = useSearch({ from: "/integrations" });
  const navigate = useNavigate({ from: "/integrations" });
  const name = NAMES.find((known) => known === section) ?? "catalog";
  const Content = SECTIONS[name];
  return (
    <PageFrame title={t("integrations")}>
      <Segments
        label={t("integrations")}
        value={name}
        choices={NAMES.map((known) => [known, t(known)])}
        onChange={(chosen) => void navigate({ search: { section: chosen } })}
      />
      <Content />
    </PageFrame>
  );
}
