import { ChevronDownIcon, HandIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { GrantScope, InboxItem } from "../../../../src/contracts/permissions.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { showKeys, useCommands } from "../../shared/commands/table.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { createStore, useStore } from "../../shared/lib/store.ts";
import { EditPreview, revealControls } from "../../shared/ui/code.tsx";
import { Button, buttonClass, isPlainEnter } from "../../shared/ui/controls.tsx";
import { Badge, Scroller } from "../../shared/ui/layout.tsx";
import { Markdown } from "../../shared/ui/markdown.tsx";
import { ActionMenu } from "../../shared/ui/menu.tsx";
import { forgetUnsentText, useUnsentText } from "../../shared/ui/unsent.ts";

const ALLOW_KEYS = "mod+shift+Enter";
const PAUSE_MS = 600;

/** After an answer the cards move up, so for a moment none of them can be answered. */
const pauses = createStore(0);

/** Once a request is answered, what was typed for it is forgotten. */
function useAnswer<Value = void>(id: string, send: (value: Value) => Promise<unknown>) {
  return useAction(async (value: Value) => {
    pauses.set(pauses.get() + 1);
    await send(value).finally(() => setTimeout(() => pauses.set(pauses.get() - 1), PAUSE_MS));
    forgetUnsentText(id);
  });
}

function Approval({ item: { id, action }, hasKeys }: { item: InboxItem & { kind: "approval" }; hasKeys: boolean }) {
  const [reason, setReason] = useUnsentText(id);
  const approve = useAnswer(id, (scope: GrantScope) => call("POST /api/inbox/{id}/approve", { id, body: { scope } }));
  const deny = useAnswer(id, () => call("POST /api/inbox/{id}/deny", { id, body: { reason: reason || undefined } }));
  const target = action.target.replace(/\s+/g, " ").slice(0, 60);
  useCommands([
    hasKeys && { label: `${t("ask.allow")}: ${target}`, keys: ALLOW_KEYS, run: () => approve.mutate("once") },
    hasKeys && { label: `${t("ask.deny")}: ${target}`, run: () => deny.mutate() },
  ]);
  return (
    <>
      <Scroller label={t(`ask.${action.kind}`)} className="code max-h-40 rounded-md border bg-side p-2.5">
        {revealControls(action.target)}
      </Scroller>
      {action.detail && (
        <p className="line-clamp-6 text-sm wrap-anywhere text-muted">{said(action.detailMessage ?? action.detail)}</p>
      )}
      {action.patch && <EditPreview patch={action.patch} />}
      <div className="flex flex-wrap items-center gap-2">
        <span className="flex gap-px">
          <Button
            look="accent"
            className="rounded-r-none"
            title={hasKeys ? showKeys(ALLOW_KEYS) : undefined}
            busy={approve.isPending}
            onClick={() => approve.mutate("once")}
          >
            {t("ask.allow")}
          </Button>
          <ActionMenu
            label={t("ask.remember")}
            icon={ChevronDownIcon}
            className={cx(buttonClass("accent"), "rounded-l-none")}
            entries={(["session", "project"] as const).map((scope) => ({
              label: t(`ask.for.${scope}`),
              run: () => approve.mutate(scope),
            }))}
          />
        </span>
        <Button busy={deny.isPending} onClick={() => deny.mutate()}>
          {t("ask.deny")}
        </Button>
        <input
          className="h-7 min-w-48 flex-1 rounded-md px-2 text-sm"
          aria-label={t("ask.reason")}
          placeholder={t("ask.reason")}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
          onKeyDown={(event) => isPlainEnter(event) && deny.mutate()}
        />
      </div>
    </>
  );
}

function Question({ item: { id, question, choices } }: { item: InboxItem & { kind: "question" } }) {
  const [own, setOwn] = useUnsentText(id);
  const answer = useAnswer(id, (text: string) => call("POST /api/inbox/{id}/answer", { id, body: { text } }));
  const skip = useAnswer(id, () => call("POST /api/inbox/{id}/deny", { id, body: {} }));
  return (
    <>
      <p className="whitespace-pre-wrap wrap-anywhere">{question}</p>
      {choices.map(({ label, description }) => (
        <button
          key={label}
          type="button"
          className="field block text-left hover:bg-wash"
          onClick={() => answer.mutate(label)}
        >
          {label} <span className="text-muted">{description}</span>
        </button>
      ))}
      <div className="flex items-center gap-2">
        <input
          className="field"
          aria-label={t("ask.own")}
          placeholder={t("ask.own")}
          value={own}
          onChange={(event) => setOwn(event.target.value)}
          onKeyDown={(event) => isPlainEnter(event) && own.trim() && answer.mutate(own)}
        />
        <Button disabled={!own.trim()} onClick={() => answer.mutate(own)}>
          {t("ask.answer")}
        </Button>
        <Button look="quiet" onClick={() => skip.mutate()}>
          {t("ask.skip")}
        </Button>
      </div>
    </>
  );
}

function Plan({ item: { id, plan } }: { item: InboxItem & { kind: "plan" } }) {
  const accept = useAnswer(id, () => call("POST /api/inbox/{id}/approve", { id, body: {} }));
  const dismiss = useAnswer(id, () => call("POST /api/inbox/{id}/deny", { id, body: {} }));
  return (
    <>
      <Scroller label={t("ask.plan")} className="max-h-56">
        <Markdown text={plan} />
      </Scroller>
      <div className="flex gap-2">
        <Button look="accent" busy={accept.isPending} onClick={() => accept.mutate()}>
          {t("ask.accept")}
        </Button>
        <Button onClick={() => dismiss.mutate()}>{t("ask.dismiss")}</Button>
      </div>
    </>
  );
}

interface Props {
  item: InboxItem;
  from?: ReactNode;
  /** The keyboard answers the first card on a page. */
  isFirst?: boolean;
}

/** What an agent waits for. It never takes the focus, so that a keystroke meant for the composer cannot answer it. */
export function RequestCard({ item, from, isFirst = false }: Props) {
  const isPaused = useStore(pauses) > 0;
  return (
    <fieldset disabled={isPaused} className="card min-w-0 space-y-2.5 border-warn/40 p-3">
      <div className="flex flex-wrap items-center gap-2 text-sm">
        <HandIcon size={14} className="text-warn" />
        <span className="mr-auto font-medium">
          {item.kind === "approval" ? (item.workflow ?? t(`ask.${item.action.kind}`)) : t(`ask.${item.kind}`)}
        </span>
        {item.kind === "approval" && item.action.leavesSandbox && <Badge tone="warn">{t("ask.sandbox")}</Badge>}
        {from}
      </div>
      {item.kind === "approval" && <Approval item={item} hasKeys={isFirst && !isPaused} />}
      {item.kind === "question" && <Question item={item} />}
      {item.kind === "plan" && <Plan item={item} />}
    </fieldset>
  );
}
