import { ShieldCheckIcon } from "lucide-react";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { revealControls } from "../../shared/ui/code.tsx";
import { Button } from "../../shared/ui/controls.tsx";
import { Output } from "../../shared/ui/layout.tsx";

/** What a project asks to run, and the way to allow it. With `always` it also shows once trusted. */
export function TrustCard({ cwd, always }: { cwd: string; always?: boolean }) {
  const trust = useApi("GET /api/project", { query: { cwd } }, { enabled: cwd !== "" }).data?.trust;
  const change = useAction(
    () =>
      trust?.trusted
        ? call("DELETE /api/project/trust", { query: { cwd } })
        : call("POST /api/project/trust", { body: { cwd, digest: trust?.digest } }),
    { refreshes: ["GET /api/project", "GET /api/schedules", "GET /api/sessions/{id}/preview"] },
  );
  const asked = trust ? [...trust.settingMessages.map(said), ...trust.files] : [];
  if (!trust || asked.length === 0 || (trust.trusted && !always)) return null;
  const question = trust.changed ? "trust.changed" : "trust.asked";
  return (
    <div className={cx("card space-y-2 p-3 text-sm", !trust.trusted && "border-warn/40")}>
      <p className="font-medium">{t(trust.trusted ? "trust.given" : question)}</p>
      <Output label={t("trust.list")} text={revealControls(asked.join("\n"))} />
      <Button icon={ShieldCheckIcon} busy={change.isPending} onClick={() => change.mutate()}>
        {t(trust.trusted ? "trust.revoke" : "trust.grant")}
      </Button>
    </div>
  );
}
