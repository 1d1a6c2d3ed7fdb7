import { ArrowUpIcon, ListPlusIcon, PaperclipIcon, SquareIcon } from "lucide-react";
import { useRef } from "react";
import { hasWords } from "../../../../src/contracts/comment-words.ts";
import type { Run } from "../../../../src/contracts/execution.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import { TrustCard } from "../../entities/project/trust.tsx";
import { sendWithComments, useComments } from "../../entities/session/comments.ts";
import { ApiError, call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { useCommands } from "../../shared/commands/table.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useSaved, useStore } from "../../shared/lib/store.ts";
import { Button, IconButton, Toggle } from "../../shared/ui/controls.tsx";
import { type Failure, Problem } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { detach, draftOf, messagesSent } from "./drafts.ts";
import { Enclosures } from "./enclosures.tsx";
import { PromptBox } from "./prompt-box.tsx";
import { ContextMeter, RunSettingsBar } from "./run-settings.tsx";
import { useAttachments } from "./use-attachments.ts";
import { type Picks, useEffectiveSettings } from "./use-picks.ts";

/** Only the service knows whether an @word is a file. */
async function mentionsFiles(sessionId: string, prompt: string): Promise<boolean> {
  if (!prompt.includes("@")) return false;
  const { settings } = await call("POST /api/runs/preview", { body: { sessionId, prompt, untrusted: true } });
  return Boolean(settings.attachments?.length);
}

/** Gives nothing when the text has to be a turn of its own: it names files, or the run has just stopped listening. */
async function steer({ id, sessionId }: Run, text: string): Promise<Run | undefined> {
  if (await mentionsFiles(sessionId, text)) return undefined;
  return call("POST /api/runs/{id}/steer", { id, body: { text } }).catch((error) =>
    error instanceof ApiError && error.code === "conflict" ? undefined : Promise.reject(error),
  );
}

function differsFrom(picks: Picks, settings: Run["settings"] | undefined): boolean {
  const present = new Map(Object.entries(settings ?? {}));
  return Object.entries(picks).some(
    ([name, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(present.get(name) ?? null),
  );
}

interface Props {
  cwd: string;
  session?: Session;
  /** The session's runs, newest first. */
  runs?: Run[];
  onStarted?(run: Run): Promise<void>;
}

export function Composer({ cwd, session, runs = [], onStarted }: Props) {
  const key = session?.id ?? "new";
  const drafts = draftOf(key);
  const draft = useStore(drafts);
  const [picks, setPicks] = useSaved<Picks>(`picks.${key}`, {});
  const comments = useComments(session?.id).filter(hasWords);
  const effective = useEffectiveSettings(picks, cwd, runs.find(({ kind }) => kind === "turn")?.settings);
  const working = runs.find(
    ({ kind, status }) => kind !== "question" && (status === "running" || status === "waiting"),
  );
  const hasMessage = draft.trim() !== "" || comments.length > 0;
  const { attachments, upload, onPaste } = useAttachments(key);
  const chooser = useRef<HTMLInputElement>(null);
  // Only a new turn can carry files or other settings.
  const isPlainText = attachments.length === 0 && !differsFrom(picks, working?.settings);
  const canSteer = working?.kind === "turn" && isPlainText;

  const send = useAction(
    async ({ now, allowSensitive }: { now: boolean; allowSensitive?: boolean }) => {
      async function deliver(prompt: string): Promise<{ run: Run; isSteer: boolean }> {
        const steered = now && canSteer ? await steer(working, prompt) : undefined;
        if (steered) return { run: steered, isSteer: true };
        const place = session ? { sessionId: session.id } : { cwd };
        const agent = session ? picks.agent : (picks.agent ?? effective.chosen);
        const body = { ...picks, ...place, agent, prompt, attachments, allowSensitive };
        return { run: await call("POST /api/runs", { body }), isSteer: false };
      }
      const { run, isSteer } = await sendWithComments(session?.id, draft.trim(), comments, deliver);
      // What was typed or attached while the request was on its way stays.
      drafts.set(drafts.get().startsWith(draft) ? drafts.get().slice(draft.length) : drafts.get());
      detach(key, attachments);
      if (!isSteer) setPicks(session ? {} : { ...picks, checks: undefined, includeUncommitted: undefined });
      if (now && working && !isSteer) toast(t("steer.queued"));
      messagesSent.set(messagesSent.get() + 1);
      await onStarted?.(run);
    },
    { inline: true, refreshes: ["GET /api/project", "GET /api/runs"] },
  );
  const stop = useAction((id: string) => call("POST /api/runs/{id}/cancel", { id }));
  const canSend = hasMessage && cwd !== "" && !send.isPending && !upload.isPending;
  useCommands([working && { label: t("stop"), keys: "mod+Period", run: () => stop.mutate(working.id) }]);
  const invitation = session ? "composer.next" : "composer.first";

  return (
    <div className="space-y-2">
      <TrustCard cwd={cwd} />
      <Stopped error={send.error} onInsist={() => send.mutate({ now: false, allowSensitive: true })} />
      <Stopped
        error={upload.error}
        onInsist={() => upload.mutate({ files: upload.variables?.files ?? [], allowSensitive: true })}
      />
      <div className="card relative rounded-xl shadow-xs focus-within:border-muted/50">
        <Enclosures sessionKey={key} comments={comments} />
        <PromptBox
          value={draft}
          placeholder={t(working ? "composer.busy" : invitation)}
          agent={effective.agent}
          place={{ cwd, sessionId: session?.id }}
          onChange={drafts.set}
          onPaste={onPaste}
          onEnter={(now) => canSend && send.mutate({ now })}
        />
        <div className="flex items-end gap-1 p-1.5">
          <div className="flex min-w-0 flex-1 flex-wrap items-center">
            <RunSettingsBar cwd={cwd} effective={effective} onPick={(more) => setPicks({ ...picks, ...more })} />
          </div>
          <div className="flex items-center gap-1">
            <input
              ref={chooser}
              type="file"
              multiple
              hidden
              onChange={({ target }) => {
                upload.mutate({ files: Array.from(target.files ?? []) });
                target.value = "";
              }}
            />
            <IconButton
              label={t("attach")}
              icon={PaperclipIcon}
              busy={upload.isPending}
              onClick={() => chooser.current?.click()}
            />
            <ContextMeter usage={runs.find(({ usage }) => usage.contextTokens)?.usage} />
            {canSteer && hasMessage && (
              <Button disabled={!canSend} onClick={() => send.mutate({ now: true })}>
                {t("steer")}
              </Button>
            )}
            {working && (
              <IconButton
                look="plain"
                label={t("stop")}
                icon={SquareIcon}
                busy={stop.isPending}
                onClick={() => stop.mutate(working.id)}
              />
            )}
            <IconButton
              look={session ? "plain" : "accent"}
              label={t(working ? "queue" : "send")}
              icon={working ? ListPlusIcon : ArrowUpIcon}
              busy={send.isPending}
              disabled={!canSend}
              onClick={() => send.mutate({ now: false })}
            />
          </div>
        </div>
      </div>
      {!session && cwd && (
        <Toggle
          label={t("composer.uncommitted")}
          checked={picks.includeUncommitted ?? false}
          onChange={(on) => setPicks({ ...picks, includeUncommitted: on || undefined })}
        />
      )}
    </div>
  );
}

function Stopped({ error, onInsist }: { error: Failure | null; onInsist(): void }) {
  if (error?.code !== "sensitive_content") return <Problem error={error} />;
  return (
    <Problem error={error} withoutRemedy>
      <Button onClick={onInsist}>{t("send.anyway")}</Button>
    </Problem>
  );
}
