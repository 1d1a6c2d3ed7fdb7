import { PencilIcon, XIcon } from "lucide-react";
import { useState } from "react";
import type { Run } from "../../../../src/contracts/execution.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import { RequestCard } from "../../entities/approval/request-card.tsx";
import { StatusMark } from "../../entities/run/status.tsx";
import { ApiError, call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { IconButton } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { List } from "../../shared/ui/layout.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { Composer } from "./composer.tsx";
import { addToDraft } from "./drafts.ts";
import { LandingCard } from "./landing-card.tsx";
import { LimitCard } from "./usage-limit.tsx";

function QueuedRun({ run, onEdit }: { run: Run; onEdit(): void }) {
  const { id, sessionId, kind, prompt, settings } = run;
  const remove = useAction(async () => {
    await call("POST /api/runs/{id}/cancel", { id });
    if (kind === "turn") toast(t("queue.removed"), async () => addToDraft(sessionId, prompt, settings.attachments));
  });
  return (
    <li className="flex items-center gap-2 py-0.5 pr-1 pl-3 text-sm">
      <StatusMark status="queued" />
      <span className="mr-auto truncate">{prompt.slice(0, 300)}</span>
      {kind === "turn" && <IconButton label={t("edit")} icon={PencilIcon} onClick={onEdit} />}
      <IconButton label={t("remove")} icon={XIcon} onClick={() => remove.mutate()} />
    </li>
  );
}

/** It stays open when the message's turn comes. The edit is then too late, and goes to the composer. */
function EditQueued({ run: { id, sessionId, prompt }, onClose }: { run: Run; onClose(): void }) {
  async function submit(body: { prompt: string }): Promise<void> {
    try {
      await call("PATCH /api/runs/{id}", { id, body });
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== "conflict") throw error;
      addToDraft(sessionId, body.prompt);
      toast(t("queue.late"));
    }
  }
  return (
    <FormDialog
      title={t("queue.edit")}
      about={id}
      action={t("save")}
      fields={[{ name: "prompt", label: t("composer.label"), initial: prompt, lines: 6 }]}
      submit={submit}
      onClose={onClose}
    />
  );
}

/** Everything under the conversation: what the agent waits for, what is queued, and the composer. */
export function Dock({ session }: { session: Session }) {
  const runs = useApi("GET /api/runs", { query: { sessionId: session.id, limit: 50 } }).data?.items;
  const requests = useApi("GET /api/inbox").data?.items.filter(({ sessionId }) => sessionId === session.id) ?? [];
  const [editing, setEditing] = useState<Run>();
  const limited = runs?.find(({ resumesAt }) => resumesAt);
  const queued = runs?.filter(({ status }) => status === "queued").toReversed() ?? [];
  return (
    <div className="shrink-0 px-4 pb-4 max-md:px-2 max-md:pb-2">
      <div className="mx-auto max-w-3xl space-y-2">
        <div aria-live="polite" className="max-h-[50vh] space-y-2 overflow-auto">
          {requests.map((item, index) => (
            <RequestCard key={item.id} item={item} isFirst={index === 0} />
          ))}
          {limited && <LimitCard run={limited} />}
          <LandingCard session={session} />
          {queued.length > 0 && (
            <List>
              {queued.map((run) => (
                <QueuedRun key={run.id} run={run} onEdit={() => setEditing(run)} />
              ))}
            </List>
          )}
        </div>
        {editing && <EditQueued run={editing} onClose={() => setEditing(undefined)} />}
        <Composer cwd={session.project} session={session} runs={runs} />
      </div>
    </div>
  );
}
