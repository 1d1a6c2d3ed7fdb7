import { TriangleAlertIcon } from "lucide-react";
import type { Warning } from "../../../../src/contracts/warnings.ts";
import { t } from "../../shared/lib/preferences.ts";
import { revealControls } from "../../shared/ui/code.tsx";

const MAX_NAMES = 12;

export function Names({ names, count = names.length }: { names: readonly string[]; count?: number }) {
  const shown = names.slice(0, MAX_NAMES);
  return (
    <>
      <span className="font-mono text-xs">{revealControls(shown.join(", "))}</span>
      {count > shown.length && ` ${t("warning.more", { more: count - shown.length })}`}
    </>
  );
}

/** What a person should know before a change lands. */
export function Warnings({ warnings, className }: { warnings: readonly Warning[]; className?: string }) {
  if (warnings.length === 0) return null;
  return (
    <ul aria-label={t("warnings")} className={className}>
      {warnings.map(({ code, names, count }) => (
        <li key={code} className="flex gap-2 py-0.5 text-sm">
          <TriangleAlertIcon size={14} className="mt-0.5 shrink-0 text-warn" />
          <p className="min-w-0 wrap-anywhere">
            {t(`warning.${code}`)}: <Names names={names} count={count} />
          </p>
        </li>
      ))}
    </ul>
  );
}
