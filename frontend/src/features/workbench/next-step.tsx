import {
  ArchiveRestoreIcon,
  CheckIcon,
  ChevronDownIcon,
  FileDiffIcon,
  GitCommitHorizontalIcon,
  GitPullRequestIcon,
  type LucideIcon,
  Trash2Icon,
  Undo2Icon,
  UploadIcon,
} from "lucide-react";
import { useState } from "react";
import type { Session } from "../../../../src/sessions/api.ts";
import { isActive } from "../../entities/run/status.tsx";
import { shownDigest, useSessionView } from "../../entities/session/review.ts";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { useCommands } from "../../shared/commands/table.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import { Button, buttonClass } from "../../shared/ui/controls.tsx";
import { ActionMenu, type MenuEntry } from "../../shared/ui/menu.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { PublishDialog, type PublishStep } from "./publish-dialog.tsx";

/** The one button for what comes next. Landing needs the diff on screen, so until then it opens that. */
export function NextStep({ session }: { session: Session }) {
  const { id, changes, workspace, published } = session;
  const [publishing, setPublishing] = useState<PublishStep>();
  const digest = useStore(shownDigest);
  const [, show] = useSessionView();
  const apply = useAction(
    async () => {
      const { applied, files } = await call("POST /api/sessions/{id}/apply", { id, body: { expect: digest } });
      if (applied)
        toast(t("note.applied", { count: files.length }), () => call("DELETE /api/sessions/{id}/apply", { id }));
      else toast(t("next.nothing"));
    },
    { refreshes: ["GET /api/sessions/{id}/diff"] },
  );
  const restore = useAction(() => call("DELETE /api/sessions/{id}/discard", { id }));
  const unapply = useAction(() => call("DELETE /api/sessions/{id}/apply", { id }));
  const discard = useAction(async () => {
    await call("POST /api/sessions/{id}/discard", { id });
    toast(t("note.change.discarded"), restore.mutateAsync);
  });

  const busy = isActive(session.status) ? t("next.busy") : undefined;
  const inPlace = workspace.kind === "in-place" ? t("next.inPlace") : undefined;
  const unavailable = busy ?? inPlace ?? (changes.files === 0 ? t("next.nothing") : undefined);
  const review = { label: t("next.review"), icon: FileDiffIcon, run: () => show({ tab: "changes" }) };
  const committed = published.commit !== null && published.digest === (digest ?? workspace.reviewedDigest);
  const publish = (step: PublishStep, icon: LucideIcon, why?: string | false): MenuEntry => ({
    label: t(`publish.${step}`),
    icon,
    unavailable: busy ?? inPlace ?? (why || undefined),
    run() {
      if (!digest) review.run();
      setPublishing(step);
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
    committed ? t("next.committed") : changes.files === 0 && !workspace.lastApply && t("diff.empty"),
  );
  const applying = {
    ...(digest || unavailable ? { label: t("next.apply"), icon: CheckIcon, run: () => apply.mutate() } : review),
    unavailable,
  };
  // Once a session has a commit, it is on its way to a pull request.
  const onward = published.commit ? [commit, push, propose].find((step) => !step.unavailable) : undefined;
  const steps: (MenuEntry | false)[] = [
    workspace.state === "discarded" && {
      label: t("next.restore"),
      icon: ArchiveRestoreIcon,
      run: () => restore.mutate(),
    },
    applying,
    commit,
    push,
    propose,
    workspace.lastApply !== null && {
      label: t("next.unapply"),
      icon: Undo2Icon,
      unavailable: busy,
      run: () => unapply.mutate(),
    },
    workspace.state !== "discarded" && {
      label: t("next.discard"),
      icon: Trash2Icon,
      unavailable: busy ?? inPlace,
      run: () => discard.mutate(),
    },
  ];
  const available = steps.flatMap((step) => step || []);
  const first = workspace.state === "discarded" ? available[0] : (onward ?? applying);
  useCommands(available.map((step) => !step.unavailable && step));
  if (!first) return null;

  const look = first.unavailable ? "plain" : "accent";
  return (
    <span className={cx("flex", look === "accent" && "gap-px")}>
      <Button
        look={look}
        icon={first.icon}
        className="rounded-r-none"
        title={first.unavailable}
        disabled={Boolean(first.unavailable)}
        busy={apply.isPending}
        onClick={first.run}
      >
        <span className={cx(first.unavailable && "max-md:sr-only")}>{first.label}</span>
      </Button>
      <ActionMenu
        label={t("next.more")}
        icon={ChevronDownIcon}
        className={cx(buttonClass(look), "rounded-l-none border-l-0")}
        entries={steps}
      />
      {publishing && digest && (
        <PublishDialog sessionId={id} step={publishing} digest={digest} onClose={() => setPublishing(undefined)} />
      )}
    </span>
  );
}
