import type { ChangeState } from "../../../../src/contracts/workspace.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";

const TONES: Partial<Record<ChangeState, string>> = {
  ready: "text-accent",
  reviewed: "text-accent",
  conflicted: "text-bad",
};

/** A change that waits for a person stands out, and one that has gone its way does not. */
export function ChangeStateLabel({ state }: { state: ChangeState }) {
  if (state === "none") return null;
  return <span className={cx("shrink-0", TONES[state])}>{t(`change.${state}`)}</span>;
}
