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
import { useState } from "react";
import type { Offer } from "../../../../src/contracts/workspace.ts";
import type { SessionDetail } from "../../../../src/sessions/api.ts";
import { landingAgain, useLatestLanding } from "../../entities/landing/landing-item.tsx";
import { reasonOf } from "../../entities/session/actions.ts";
import { marksSent } from "../../entities/session/marks.ts";
import { shownDigest, useSessionView } from "../../entities/session/review.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { useCommands } from "../../shared/commands/table.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import { Button, buttonClass } from "../../shared/ui/controls.tsx";
import { ActionMenu, type MenuEntry } from "../../shared/ui/menu.tsx";
import { showFailure, toast } from "../../shared/ui/toasts.tsx";
import { LandDialog } from "./land-dialog.tsx";
import { PublishDialog, type PublishStep } from "./publish-dialog.tsx";
import { useApply } from "./use-apply.tsx";

/** The ways to take back an earlier step, or the whole change. */
function useBackSteps({ id, changeState, actions }: SessionDetail): (MenuEntry | false)[] {
  const action = useAction((request: () => Promise<unknown>) => request());
  const entry = (label: string, icon: LucideIcon, offer: Offer, request: () => Promise<unknown>): MenuEntry => ({
    label,
    icon,
    unavailable: reasonOf(offer),
    run: () => action.mutate(request),
  });
  const restore = () => call("DELETE /api/sessions/{id}/discard", { id });
  async function discard(): Promise<void> {
    const { teardownFailure } = await call("POST /api/sessions/{id}/discard", { id });
    if (teardownFailure) showFailure(teardownFailure);
    toast(t("note.change.discarded"), restore);
  }
  function undo(label: string, step: "apply" | "commit" | "drop" | "rewind", offer: Offer): MenuEntry | false {
    const { undoId } = offer;
    if (!undoId) return false;
    return entry(label, Undo2Icon, offer, () => call(`DELETE /api/sessions/{id}/${step}`, { id, query: { undoId } }));
  }

  const unapply = undo(t("next.unapply"), "apply", actions.undoApply);
  if (changeState === "discarded")
    return [entry(t("next.restore"), ArchiveRestoreIcon, actions.restore, restore), unapply];
  return [
    unapply,
    undo(t("next.uncommit"), "commit", actions.undoCommit),
    undo(t("next.putBack"), "drop", actions.undoDrop),
    undo(t("next.unrewind"), "rewind", actions.undoRewind),
    entry(t("next.discard"), Trash2Icon, actions.discard, discard),
  ];
}

/** The one button for what comes next. Landing needs the diff on screen, so until then it opens that. */
export function NextStep({ session }: { session: SessionDetail }) {
  const { id, changeState, published, actions } = session;
  const [dialog, setDialog] = useState<PublishStep | "land">();
  const digest = useStore(shownDigest);
  const [, show] = useSessionView();
  const apply = useApply(id, digest);
  const landing = useLatestLanding(id);
  const backSteps = useBackSteps(session);

  const review = { label: t("next.review"), icon: FileDiffIcon, run: () => show({ tab: "changes" }) };
  const inDialog = (step: PublishStep | "land", icon: LucideIcon): MenuEntry => ({
    label: t(step === "land" ? "land.action" : `publish.${step}`),
    icon,
    unavailable: reasonOf(actions[step]),
    run() {
      if (!digest) review.run();
      void marksSent().then(() => setDialog(step));
    },
  });
  const land = inDialog("land", GitMergeIcon);
  const publishing = [
    inDialog("commit", GitCommitHorizontalIcon),
    inDialog("push", UploadIcon),
    inDialog("pr", GitPullRequestIcon),
  ];
  const applying: MenuEntry =
    digest || !actions.apply.available
      ? { label: t("next.apply"), icon: CheckIcon, unavailable: reasonOf(actions.apply), run: apply.start }
      : review;
  // Once a session has a commit, it is on its way to a pull request. Once it has been through the queue, that is its way.
  const onward = published.commit ? publishing.find((step) => !step.unavailable) : undefined;
  const usual = landing && landing.status !== "canceled" ? land : (onward ?? applying);
  const steps = changeState === "discarded" ? backSteps : [applying, land, ...publishing, ...backSteps];
  const first = changeState === "discarded" ? steps[0] : usual;
  const again = useStore(landingAgain);
  const isLanding = dialog === "land" || again?.sessionId === id;
  function close(): void {
    setDialog(undefined);
    landingAgain.set(undefined);
  }
  useCommands(steps.map((step) => step && !step.unavailable && step));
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
      {digest && isLanding && (
        <LandDialog
          session={session}
          digest={digest}
          landing={landing}
          fixAttempts={again?.fixAttempts ?? 0}
          onClose={close}
        />
      )}
      {digest && dialog && dialog !== "land" && (
        <PublishDialog sessionId={id} step={dialog} digest={digest} onClose={close} />
      )}
    </span>
  );
}
