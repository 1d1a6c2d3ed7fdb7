import { useState } from "react";
import type { Landing } from "../../../../src/contracts/landing.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import { Findings } from "../../entities/run/findings.tsx";
import { Names, Warnings } from "../../entities/session/warnings.tsx";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { type Choice, Toggle } from "../../shared/ui/controls.tsx";
import { Dialog, FormDialog, type FormField } from "../../shared/ui/dialog.tsx";
import { Facts } from "../../shared/ui/layout.tsx";
import { Loading, Problem } from "../../shared/ui/states.tsx";

type Name = "onto" | "fixAttempts" | "check";

function fieldsFor(branch: string | null, hasChecks: boolean, fixAttempts: number): FormField<Name>[] {
  const repairs = [1, 2, 3].map((count): Choice<string> => [String(count), t("land.repair", { count })]);
  return [
    { name: "onto", label: t("land.onto"), initial: branch ?? "" },
    {
      name: "fixAttempts",
      label: t("land.trouble"),
      initial: String(fixAttempts),
      choices: [["0", t("land.stop")], ...repairs],
    },
    { name: "check", label: t("land.check"), optional: true, folded: hasChecks },
  ];
}

interface Props {
  session: Session;
  /** Of the diff on screen. */
  digest: string;
  /** Its latest, whose branch and checks still hold. */
  landing: Landing | undefined;
  fixAttempts: number;
  onClose(): void;
}

export function LandDialog({ session: { id, workspace }, digest, landing, fixAttempts, onClose }: Props) {
  const diff = useApi("GET /api/sessions/{id}/diff", { id, query: { scope: "session", patches: "false" } });
  const checks = useApi("GET /api/sessions/{id}/checks", { id });
  const [push, setPush] = useState(false);
  const [expect] = useState(digest);
  const frame = { title: t("land.title"), onClose };
  const error = diff.error ?? checks.error;
  if (!diff.data || !diff.isFetchedAfterMount || !checks.data) {
    return <Dialog {...frame}>{error ? <Problem error={error} /> : <Loading />}</Dialog>;
  }

  const { files, warnings } = diff.data;
  const commands = [...new Set([...checks.data.commands, ...(landing?.chosenChecks ?? [])])];
  const names = files.flatMap(({ path, review }) => (review === "reviewed" ? [] : path));
  const unseen = names.length > 0 ? [{ code: "not_reviewed" as const, message: "", names, count: names.length }] : [];
  function submit(values: Record<Name, string>): Promise<unknown> {
    const body = {
      changes: [{ sessionId: id, expect, confirmed: names.length > 0 }],
      onto: values.onto.trim(),
      fixAttempts: Number(values.fixAttempts),
      checks: values.check.trim() ? [values.check] : undefined,
      confirmed: commands.length === 0,
      push,
    };
    return call("POST /api/landings", { body });
  }
  return (
    <FormDialog
      {...frame}
      action={t("land.action")}
      fields={fieldsFor(landing?.onto ?? workspace.baseBranch, commands.length > 0, fixAttempts)}
      submit={submit}
      refreshes={["GET /api/landings"]}
    >
      <p className="text-sm text-muted">{t(commands.length > 0 ? "land.hint" : "land.unchecked")}</p>
      <Facts
        facts={[
          [t("files", { count: files.length }), <Names key="files" names={files.map(({ path }) => path)} />],
          [t("tab.checks"), commands.length > 0 && <Names key="checks" names={commands} />],
        ]}
      />
      <Findings findings={diff.data.findings} />
      <Warnings warnings={[...unseen, ...warnings]} />
      <Toggle label={t("land.push")} checked={push} onChange={setPush} />
    </FormDialog>
  );
}
