import {
  ArchiveRestoreIcon,
  CheckIcon,
  ChevronDownIcon,
  FileDiffIcon,
  GitCommitHorizontalIcon,
  GitMergeIcon,
  GitPullRequestIcon,
  type LucideIcon,
  Trash2Icon,
  Undo2Icon,
  UploadIcon,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Session } from "../../../../src/sessions/api.ts";
import { useLatestLanding } from "../../entities/landing/landing-item.tsx";
import { isActive } from "../../entities/run/status.tsx";
import { marksSent } from "../../entities/session/marks.ts";
import { shownDigest, shownEmpty, useSessionView } from "../../entities/session/review.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { useCommands } from "../../shared/commands/table.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import { Button, buttonClass } from "../../shared/ui/controls.tsx";
import { ActionMenu, type MenuEntry } from "../../shared/ui/menu.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { LandDialog } from "./land-dialog.tsx";
import { PublishDialog, type PublishStep } from "./publish-dialog.tsx";
import { useApply } from "./use-apply.tsx";

/** The ways to take back an earlier step, or the whole change. */
function useBackSteps({ id, workspace, published }: Session, busy: string | undefined): (MenuEntry | false)[] {
  const action = useAction((request: () => Promise<unknown>) => request());
  const entry = (label: string, icon: LucideIcon, request: () => Promise<unknown>): MenuEntry => ({
    label,
    icon,
    unavailable: busy,
    run: () => action.mutate(request),
  });
  const restore = () => call("DELETE /api/sessions/{id}/discard", { id });
  async function discard(): Promise<void> {
    await call("POST /api/sessions/{id}/discard", { id });
    toast(t("note.change.discarded"), restore);
  }
  const undo = (label: string, step: "apply" | "commit" | "drop" | "rewind", undoId: string | null | undefined) =>
    Boolean(undoId) &&
    entry(label, Undo2Icon, () => call(`DELETE /api/sessions/{id}/${step}`, { id, query: { undoId: undoId ?? "" } }));
  const latestEdit = (kind: string) => workspace.edits.findLast((edit) => edit.kind === kind)?.before;

  const unapply = undo(t("next.unapply"), "apply", workspace.lastApply?.before);
  if (workspace.state === "discarded") return [entry(t("next.restore"), ArchiveRestoreIcon, restore), unapply];
  const inPlace = workspace.kind === "in-place" ? t("next.inPlace") : undefined;
  return [
    unapply,
    published.previous !== null &&
      published.pushed !== published.commit &&
      undo(t("next.uncommit"), "commit", published.commit),
    undo(t("next.putBack"), "drop", latestEdit("drop")),
    undo(t("next.unrewind"), "rewind", latestEdit("rewind")),
    { ...entry(t("next.discard"), Trash2Icon, discard), unavailable: busy ?? inPlace },
  ];
}

interface LandStep {
  step: MenuEntry;
  dialog: ReactNode;
  /** The session has been through the queue, so that is its way. */
  isChosen: boolean;
}

function useLandStep(
  session: Session,
  digest: string | undefined,
  why: string | undefined,
  review: () => void,
): LandStep {
  const [isOpen, setOpen] = useState(false);
  const latest = useLatestLanding(session.id);
  const waiting = latest && !latest.finishedAt ? t("land.waiting") : undefined;
  const landed = session.changeState === "landed" ? t("land.done") : undefined;
  const empty = session.changeState === "none" ? t("diff.empty") : undefined;
  const step = {
    label: t("land.action"),
    icon: GitMergeIcon,
    unavailable: waiting ?? why ?? landed ?? empty,
    run() {
      if (!digest) review();
      void marksSent().then(() => setOpen(true));
    },
  };
  const dialog = isOpen && digest && (
    <LandDialog session={session} digest={digest} onto={latest?.onto} onClose={() => setOpen(false)} />
  );
  return { step, dialog, isChosen: latest !== undefined && latest.status !== "canceled" };
}

/** The one button for what comes next. Landing needs the diff on screen, so until then it opens that. */
export function NextStep({ session }: { session: Session }) {
  const { id, changes, workspace, published } = session;
  const [publishing, setPublishing] = useState<PublishStep>();
  const digest = useStore(shownDigest);
  const [, show] = useSessionView();
  const isEmpty = useStore(shownEmpty) ?? changes.files === 0;
  const apply = useApply(id, digest);

  const busy = isActive(session.status) ? t("next.busy") : undefined;
  const inPlace = workspace.kind === "in-place" ? t("next.inPlace") : undefined;
  const unavailable = busy ?? inPlace ?? (isEmpty ? t("next.nothing") : undefined);
  const review = { label: t("next.review"), icon: FileDiffIcon, run: () => show({ tab: "changes" }) };
  const committed = published.commit !== null && published.digest === (workspace.digest ?? published.digest);
  const publish = (step: PublishStep, icon: LucideIcon, why?: string | false): MenuEntry => ({
    label: t(`publish.${step}`),
    icon,
    unavailable: busy ?? inPlace ?? (why || undefined),
    run() {
      if (!digest) review.run();
      void marksSent().then(() => setPublishing(step));
    },
  });
  const push = publish(
    "push",
    UploadIcon,
    committed ? published.pushed === published.commit && t("next.pushed") : t("next.commitFirst"),
  );
  const propose = publish(
    "pr",
    GitPullRequestIcon,
    published.pullRequest ? t("next.proposed") : !committed && t("next.commitFirst"),
  );
  const commit = publish(
    "commit",
    GitCommitHorizontalIcon,
    committed && !published.partial
      ? t("next.committed")
      : changes.files === 0 && !workspace.lastApply && t("diff.empty"),
  );
  const applying = {
    ...(digest || unavailable ? { label: t("next.apply"), icon: CheckIcon, run: apply.start } : review),
    unavailable,
  };
  // Once a session has a commit, it is on its way to a pull request.
  const onward = published.commit ? [commit, push, propose].find((step) => !step.unavailable) : undefined;
  const land = useLandStep(session, digest, busy ?? inPlace, review.run);
  const backSteps = useBackSteps(session, busy);
  const steps =
    workspace.state === "discarded" ? backSteps : [applying, land.step, commit, push, propose, ...backSteps];
  const available = steps.flatMap((step) => step || []);
  const usual = land.isChosen ? land.step : (onward ?? applying);
  const first = workspace.state === "discarded" ? available[0] : usual;
  useCommands(available.map((step) => !step.unavailable && step));
  if (!first) return null;

  const look = first.unavailable ? "plain" : "accent";
  return (
    <span className={cx("flex min-w-0", look === "accent" && "gap-px")}>
      <Button
        look={look}
        icon={first.icon}
        className="min-w-0 shrink! rounded-r-none"
        title={first.unavailable}
        disabled={Boolean(first.unavailable)}
        busy={apply.isPending}
        onClick={first.run}
      >
        <span className={cx("truncate", first.unavailable && "max-md:sr-only")}>{first.label}</span>
      </Button>
      <ActionMenu
        label={t("next.more")}
        icon={ChevronDownIcon}
        className={cx(buttonClass(look), "rounded-l-none border-l-0")}
        entries={steps}
      />
      {apply.question}
      {land.dialog}
      {publishing && digest && (
        <PublishDialog sessionId={id} step={publishing} digest={digest} onClose={() => setPublishing(undefined)} />
      )}
    </span>
  );
}
