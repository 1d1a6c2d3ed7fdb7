import { PencilIcon, XIcon } from "lucide-react";
import { useState } from "react";
import type { Run } from "../../../../src/contracts/execution.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import { RequestCard } from "../../entities/approval/request-card.tsx";
import { StatusMark } from "../../entities/run/status.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { IconButton } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { List } from "../../shared/ui/layout.tsx";
import { Composer } from "./composer.tsx";
import { LandingCard } from "./landing-card.tsx";
import { LimitCard } from "./usage-limit.tsx";

function QueuedRun({ run: { id, kind, prompt } }: { run: Run }) {
  const [editing, setEditing] = useState(false);
  const remove = useAction(() => call("POST /api/runs/{id}/cancel", { id }));
  return (
    <li className="flex items-center gap-2 py-0.5 pr-1 pl-3 text-sm">
      <StatusMark status="queued" />
      <span className="mr-auto truncate">{prompt.slice(0, 300)}</span>
      {kind === "turn" && <IconButton label={t("edit")} icon={PencilIcon} onClick={() => setEditing(true)} />}
      <IconButton label={t("remove")} icon={XIcon} onClick={() => remove.mutate()} />
      {editing && (
        <FormDialog
          title={t("queue.edit")}
          action={t("save")}
          fields={[{ name: "prompt", label: t("composer.label"), initial: prompt, lines: 6 }]}
          submit={(body) => call("PATCH /api/runs/{id}", { id, body })}
          onClose={() => setEditing(false)}
        />
      )}
    </li>
  );
}

/** Everything under the conversation: what the agent waits for, what is queued, and the composer. */
export function Dock({ session }: { session: Session }) {
  const runs = useApi("GET /api/runs", { query: { sessionId: session.id, limit: 50 } }).data?.items;
  const requests = useApi("GET /api/inbox").data?.items.filter(({ sessionId }) => sessionId === session.id) ?? [];
  const limited = runs?.find(({ resumesAt }) => resumesAt);
  const queued = runs?.filter(({ status }) => status === "queued").toReversed() ?? [];
  return (
    <div className="shrink-0 px-4 pb-4 max-md:px-2 max-md:pb-2">
      <div className="mx-auto max-w-3xl space-y-2">
        <div aria-live="polite" className="max-h-[50vh] space-y-2 overflow-auto">
          {requests.map((item) => (
            <RequestCard key={item.id} item={item} />
          ))}
          {limited && <LimitCard run={limited} />}
          <LandingCard session={session} />
          {queued.length > 0 && (
            <List>
              {queued.map((run) => (
                <QueuedRun key={run.id} run={run} />
              ))}
            </List>
          )}
        </div>
        <Composer cwd={session.project} session={session} runs={runs} />
      </div>
    </div>
  );
}
