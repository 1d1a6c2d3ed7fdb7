import { useSearch } from "@tanstack/react-router";
import { LandingQueue } from "../../entities/landing/queue.tsx";
import { t } from "../../shared/lib/preferences.ts";
import { PageFrame } from "../../shared/ui/layout.tsx";

export function LandingPage() {
  const { project } = useSearch({ from: "/landings" });
  return (
    <PageFrame title={t("landings")}>
      <div className="space-y-2.5">
        <h2 className="text-sm text-muted">{t("landings.hint")}</h2>
        <LandingQueue project={project} />
      </div>
    </PageFrame>
  );
}
