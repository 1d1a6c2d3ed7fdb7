import { useState } from "react";
import type { PublishPreview } from "../../../../src/review/api.ts";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Toggle } from "../../shared/ui/controls.tsx";
import { Dialog, FormDialog, type FormField } from "../../shared/ui/dialog.tsx";
import { Facts } from "../../shared/ui/layout.tsx";
import { Loading, Problem } from "../../shared/ui/states.tsx";

export type PublishStep = "commit" | "push" | "pr";

function Summary({ preview: { files, leftOut, secrets, branch, remote } }: { preview: PublishPreview }) {
  return (
    <>
      <Facts
        facts={[
          [t("branch"), remote ? `${branch} → ${remote}` : branch],
          [t("tab.changes"), t("files", { count: files.length })],
          [t("publish.leftOut"), leftOut.slice(0, 5).join(", ")],
        ]}
      />
      {secrets.length > 0 && (
        <Problem
          error={{
            code: "sensitive_content",
            message: secrets.map(({ what, where }) => `${where}: ${what}`).join("\n"),
          }}
        />
      )}
    </>
  );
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
  const query = useApi("POST /api/sessions/{id}/publish-preview", { id, body: {} });
  const [allowSecrets, setAllowSecrets] = useState(false);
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
    if (step === "commit")
      return call("POST /api/sessions/{id}/commit", { id, signal, body: { expect, message: values.text } });
    return step === "push"
      ? call("POST /api/sessions/{id}/push", { id, signal, body: { expect, allowSecrets } })
      : call("POST /api/sessions/{id}/pull-request", {
          id,
          signal,
          body: { expect, allowSecrets, title: values.title, body: values.text },
        });
  };
  return (
    <FormDialog {...frame} action={frame.title} fields={fields[step]} submit={submit}>
      <Summary preview={preview} />
      {step !== "commit" && preview.secrets.length > 0 && (
        <Toggle label={t("publish.anyway")} checked={allowSecrets} onChange={setAllowSecrets} />
      )}
    </FormDialog>
  );
}
