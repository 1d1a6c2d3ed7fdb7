import type { ChangeState } from "../../../../src/contracts/workspace.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";

const TONES: Partial<Record<ChangeState, string>> = {
  ready: "text-accent",
  reviewed: "text-accent",
  conflicted: "text-bad",
};

/** A change that waits for a person stands out, and one that has gone its way does not. */
export function ChangeStateLabel({ session: { changeState: state, workspace } }: { session: Session }) {
  if (state === "none") return null;
  // A staged task has landed too, but not where its reader would think.
  const branch = state === "landed" && workspace.landed?.branch;
  if (branch) return <span className="truncate">{t("change.on", { branch })}</span>;
  return <span className={cx("shrink-0", TONES[state])}>{t(`change.${state}`)}</span>;
}
