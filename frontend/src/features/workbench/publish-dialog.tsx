import { type ReactNode, useState } from "react";
import type { Committed, PublishPreview } from "../../../../src/review/api.ts";
import { Findings } from "../../entities/run/findings.tsx";
import { Names, Warnings } from "../../entities/session/warnings.tsx";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Toggle } from "../../shared/ui/controls.tsx";
import { Dialog, FormDialog, type FormField } from "../../shared/ui/dialog.tsx";
import { Badge, Facts } from "../../shared/ui/layout.tsx";
import { Loading, Problem } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";

export type PublishStep = "commit" | "push" | "pr";

/** Every commit that leaves the machine, and the files in them that the change itself does not show. */
function sentFacts({ outgoing, files, baseBranch }: PublishPreview): [string, ReactNode][] {
  if (!outgoing || outgoing.commitCount === 0) return [];
  const shown = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
  const others = outgoing.files.filter((path) => !shown.has(path));
  const commits = (
    <ul className="max-h-32 overflow-y-auto">
      {outgoing.commits.map(({ commit, subject, own }) => (
        <li key={commit}>
          {subject} {!own && <Badge tone="warn">{t("publish.fromBase", { branch: baseBranch ?? "" })}</Badge>}
        </li>
      ))}
    </ul>
  );
  return [
    [t("publish.commits"), commits],
    [t("publish.alsoSent"), others.length > 0 && <Names key="others" names={others} />],
  ];
}

function Summary({ preview, step }: { preview: PublishPreview; step: PublishStep }) {
  const { files, leftOut, secrets, warnings, branch, remote } = preview;
  return (
    <>
      <Facts
        facts={[
          [t("branch"), remote ? `${branch} → ${remote}` : branch],
          [t("files", { count: files.length }), <Names key="files" names={files.map(({ path }) => path)} />],
          [t("publish.leftOut"), leftOut.length > 0 && <Names key="leftOut" names={leftOut} />],
          ...(step === "commit" ? [] : sentFacts(preview)),
        ]}
      />
      <Findings findings={preview.findings} />
      <Warnings warnings={warnings} />
      {secrets.length > 0 && (
        <Problem
          error={{
            code: "sensitive_content",
            message: secrets.map(({ summary }) => said(summary)).join("\n"),
          }}
        />
      )}
    </>
  );
}

function tellOfHookEdits({ warnings }: Committed): void {
  const edits = warnings.find(({ code }) => code === "hook_edits");
  if (edits) toast(`${t("warning.hook_edits")}: ${edits.names.slice(0, 5).join(", ")}`);
}

/** `digest` is of the diff on screen. Closing the dialog cancels a hook that is still running. */
export function PublishDialog({
  sessionId: id,
  step,
  digest,
  onClose,
}: {
  sessionId: string;
  step: PublishStep;
  digest: string;
  onClose(): void;
}) {
  const query = useApi("POST /api/sessions/{id}/publish-preview", {
    id,
    body: { step: step === "commit" ? "commit" : "push" },
  });
  const [allowSecrets, setAllowSecrets] = useState(false);
  const [follow, setFollow] = useState(false);
  const [cancel] = useState(() => new AbortController());
  const [expect] = useState(digest);
  const preview = query.isFetching ? undefined : query.data;
  const frame = {
    title: t(`publish.${step}`),
    onClose() {
      cancel.abort();
      onClose();
    },
  };
  if (!preview) return <Dialog {...frame}>{query.error ? <Problem error={query.error} /> : <Loading />}</Dialog>;

  const { title, body } = preview.draft;
  const fields: Record<PublishStep, FormField<"title" | "text">[]> = {
    commit: [{ name: "text", label: t("publish.message"), initial: title, lines: 3 }],
    push: [],
    pr: [
      { name: "title", label: t("name"), initial: title },
      { name: "text", label: t("publish.body"), initial: body, lines: 8, optional: true },
    ],
  };
  const { signal } = cancel;
  const submit = (values: Record<"title" | "text", string>): Promise<unknown> => {
    if (step === "commit") {
      const body = { expect, message: values.text };
      return call("POST /api/sessions/{id}/commit", { id, signal, body }).then(tellOfHookEdits);
    }
    return step === "push"
      ? call("POST /api/sessions/{id}/push", { id, signal, body: { expect, allowSecrets } })
      : call("POST /api/sessions/{id}/pull-request", {
          id,
          signal,
          body: { expect, allowSecrets, title: values.title, body: values.text },
        }).then(async ({ url, branch }) => {
          if (!url) toast(t("pr.onlyPushed", { branches: branch }));
          else if (follow) await call("POST /api/sessions/{id}/pull-request/follow", { id, body: {} });
        });
  };
  return (
    <FormDialog {...frame} action={frame.title} fields={fields[step]} submit={submit}>
      <Summary preview={preview} step={step} />
      {step !== "commit" && preview.secrets.length > 0 && (
        <Toggle label={t("publish.anyway")} checked={allowSecrets} onChange={setAllowSecrets} />
      )}
      {step === "pr" && <Toggle label={t("pr.follow.until")} checked={follow} onChange={setFollow} />}
      {follow && <p className="text-xs text-muted">{t("pr.follow.hint")}</p>}
    </FormDialog>
  );
}
