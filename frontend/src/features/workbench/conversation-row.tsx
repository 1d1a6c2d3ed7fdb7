import { Link } from "@tanstack/react-router";
import {
  ArrowRightLeftIcon,
  BrainIcon,
  ChevronRightIcon,
  CircleCheckIcon,
  CircleDotIcon,
  CircleIcon,
  FileCodeIcon,
  FileDiffIcon,
  HistoryIcon,
  InfoIcon,
  PaperclipIcon,
  RepeatIcon,
  RotateCwIcon,
  Undo2Icon,
} from "lucide-react";
import { useState } from "react";
import type { SessionEvent } from "../../../../src/contracts/events.ts";
import { Findings } from "../../entities/run/findings.tsx";
import { elapsed, promptOf, StatusMark, usageFacts } from "../../entities/run/status.tsx";
import { CallLine } from "../../entities/session/call.tsx";
import { joinText } from "../../entities/session/log.ts";
import { useSessionView } from "../../entities/session/review.ts";
import type { CallRow, ConversationRow } from "../../entities/session/rows.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { cx } from "../../shared/lib/format.ts";
import { t, tOr } from "../../shared/lib/preferences.ts";
import { LineCounts, revealControls } from "../../shared/ui/code.tsx";
import { Button } from "../../shared/ui/controls.tsx";
import { Markdown } from "../../shared/ui/markdown.tsx";
import { ActionMenu } from "../../shared/ui/menu.tsx";
import { Advice } from "../../shared/ui/remedy.tsx";
import { Problem, WithCode } from "../../shared/ui/states.tsx";
import { PromoteDialog } from "./promote-dialog.tsx";
import { SuccessorDialog } from "./successor-dialog.tsx";
import { useRewind } from "./use-rewind.tsx";

const MAX_UNFOLDED_CALLS = 3;
const MAX_LISTED_FILES = 6;
const STEP_ICONS = { pending: CircleIcon, active: CircleDotIcon, done: CircleCheckIcon };

function Calls({ calls }: { calls: CallRow[] }) {
  const [open, setOpen] = useState(false);
  const folds = calls.length > MAX_UNFOLDED_CALLS && calls[0]?.kind !== "check";
  const shown = folds && !open ? calls.filter(({ status }) => status !== "succeeded").slice(-20) : calls;
  return (
    <div>
      {folds && (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-h-6 items-center gap-2 text-sm text-muted hover:text-ink"
        >
          <ChevronRightIcon size={14} className={cx(open && "rotate-90")} />
          {t("calls", { count: calls.length })}
        </button>
      )}
      {shown.map((one) => (
        <CallLine key={one.id} {...one} />
      ))}
    </div>
  );
}

function noteOf({ type, data }: SessionEvent): string {
  switch (type) {
    case "question.resolved":
      return data.decision.answer ? t("note.answered", { answer: data.decision.answer }) : t("note.unanswered");
    case "change.applied":
      return t("note.applied", { count: data.files.length });
    case "change.committed":
      return t("note.committed", { commit: data.commit.slice(0, 8), branch: data.branch });
    case "change.landed":
      return t("note.landed", { commit: data.commit.slice(0, 8), branch: data.branch });
    case "change.pushed":
      return t("note.pushed", data);
    case "change.proposed":
      return t("note.proposed", data);
    case "change.updated":
      return t("note.updated", { from: data.from });
    case "change.rewound":
      return t("note.rewound", { count: data.runIds.length });
    default:
      return tOr(`note.${type}`, type);
  }
}

function Ending({ row, isLatest }: { row: ConversationRow & { kind: "ending" }; isLatest: boolean }) {
  const { status, error, usage, changedFiles = [], denied = [], findings = [] } = row.outcome;
  const { kind = "turn", step } = row.work;
  const [, show] = useSessionView();
  const [successor, setSuccessor] = useState<"handoff" | "replay" | "promote">();
  const rewind = useRewind(row.runId);
  const retry = useAction(() => call("POST /api/runs/{id}/retry", { id: row.runId, body: {} }));
  return (
    <div className="space-y-2 pb-3">
      {changedFiles.length > 0 && (
        <div className="card divide-y overflow-hidden text-sm">
          {changedFiles.slice(0, MAX_LISTED_FILES).map((file) => (
            <button
              key={file.path}
              type="button"
              className="flex w-full items-center gap-2 px-3 py-1.5 hover:bg-wash"
              onClick={() => show({ tab: "changes", scope: "turn", run: row.runId, file: file.path })}
            >
              <FileDiffIcon size={14} className="shrink-0 text-muted" />
              <span className="mr-auto truncate">{file.path}</span>
              <LineCounts {...file} />
            </button>
          ))}
          {changedFiles.length > MAX_LISTED_FILES && (
            <p className="px-3 py-1.5 text-muted">
              {t("files.more", { count: changedFiles.length - MAX_LISTED_FILES })}
            </p>
          )}
        </div>
      )}
      {denied.length > 0 && kind !== "question" && (
        <p className="line-clamp-3 text-sm text-warn wrap-anywhere">
          {t("run.denied", { actions: denied.map(({ target }) => revealControls(target)).join(", ") })}
        </p>
      )}
      <Findings findings={findings} />
      {!["canceled", "check_failed", "held"].includes(error?.code ?? "") && <Problem error={error} />}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-muted">
        <StatusMark status={status} labelled />
        {error?.code === "held" && <span>{t("error.held")}</span>}
        {error?.code === "check_failed" && <span>{t("error.check_failed")}</span>}
        <Link to="/runs/$id" params={{ id: row.runId }} className="py-1 hover:text-ink" title={t("run.timeline")}>
          {[elapsed(row), ...usageFacts(usage)].filter(Boolean).join(" · ") || t("run.timeline")}
        </Link>
        <ActionMenu
          label={t("turn.actions")}
          entries={[
            !isLatest && { label: t("rewind.here"), icon: HistoryIcon, run: () => rewind.start(false) },
            { label: t("rewind.before"), icon: Undo2Icon, run: () => rewind.start(true) },
            kind === "turn" && { label: t("replay"), icon: RepeatIcon, run: () => setSuccessor("replay") },
            kind === "turn" && { label: t("promote"), icon: FileCodeIcon, run: () => setSuccessor("promote") },
          ]}
        />
        {rewind.question}
        {successor === "promote" ? (
          <PromoteDialog id={row.runId} onClose={() => setSuccessor(undefined)} />
        ) : (
          successor && <SuccessorDialog kind={successor} id={row.runId} onClose={() => setSuccessor(undefined)} />
        )}
        {error?.code === "rate_limited" && isLatest && (
          <Button icon={ArrowRightLeftIcon} onClick={() => setSuccessor("handoff")}>
            {t("handoff")}
          </Button>
        )}
        {error && isLatest && !step && (
          <Button icon={RotateCwIcon} busy={retry.isPending} onClick={() => retry.mutate()}>
            {t("retry")}
          </Button>
        )}
      </div>
    </div>
  );
}

export function RowView({ row, isLatest }: { row: ConversationRow; isLatest: boolean }) {
  switch (row.kind) {
    case "prompt":
      return (
        <div className="ml-auto w-fit max-w-[88%] rounded-xl bg-wash px-3.5 py-2 whitespace-pre-wrap wrap-anywhere">
          {row.steered && <span className="block text-xs text-muted">{t("steered")}</span>}
          {joinText("", promptOf({ label: row.label, prompt: row.text }))}
          {row.attachments?.map(({ hash, name }) => (
            <span key={hash + name} className="flex items-center gap-1.5 pt-1 text-xs text-muted">
              <PaperclipIcon size={12} />
              {name}
            </span>
          ))}
        </div>
      );
    case "answer":
      return <Markdown text={row.text} />;
    case "reasoning":
      return (
        <details className="text-sm text-muted">
          <summary className="flex min-h-6 items-center gap-2 hover:text-ink">
            <BrainIcon size={14} /> {t("reasoning")}
          </summary>
          <p className="pl-5.5 whitespace-pre-wrap wrap-anywhere">{row.text}</p>
        </details>
      );
    case "calls":
      return <Calls calls={row.calls} />;
    case "plan":
      return (
        <ol className="card space-y-1 p-3 text-sm">
          {row.steps.map(({ text, status }) => {
            const Icon = STEP_ICONS[status];
            return (
              <li key={text} className={cx("flex gap-2", status !== "active" && "text-muted")}>
                <Icon
                  size={14}
                  aria-label={t(`step.${status}`)}
                  className={cx("mt-0.5 shrink-0", status === "done" && "text-good")}
                />
                {text}
              </li>
            );
          })}
        </ol>
      );
    case "note":
      return (
        <p className="flex gap-2 text-sm text-muted">
          <InfoIcon size={14} className="mt-0.5 shrink-0" />
          <span className="min-w-0 wrap-anywhere">
            {row.event.type === "notice" ? (
              <Advice of={row.event.data} part="message" />
            ) : (
              <WithCode text={noteOf(row.event)} />
            )}
          </span>
        </p>
      );
    case "ending":
      return <Ending row={row} isLatest={isLatest} />;
  }
}
