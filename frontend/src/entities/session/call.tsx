import {
  FileTextIcon,
  FlaskConicalIcon,
  GlobeIcon,
  type LucideIcon,
  PackageIcon,
  PencilIcon,
  SearchIcon,
  TerminalIcon,
  WrenchIcon,
} from "lucide-react";
import { memo, useState } from "react";
import { t } from "../../shared/lib/preferences.ts";
import { EditPreview, revealControls } from "../../shared/ui/code.tsx";
import { Spinner } from "../../shared/ui/controls.tsx";
import { Output } from "../../shared/ui/layout.tsx";
import type { CallRow } from "./rows.ts";

const ICONS: Record<CallRow["kind"], LucideIcon> = {
  command: TerminalIcon,
  edit: PencilIcon,
  read: FileTextIcon,
  search: SearchIcon,
  network: GlobeIcon,
  tool: WrenchIcon,
  setup: PackageIcon,
  trial: FlaskConicalIcon,
  check: FlaskConicalIcon,
};

/** One muted line that expands. A failure starts open. */
export const CallLine = memo(({ kind, target, patch, output, status, exitCode }: Omit<CallRow, "id" | "startedAt">) => {
  const [chosen, setOpen] = useState<boolean>();
  // A trial is often meant to fail.
  const isFault = status === "failed" && kind !== "trial";
  const open = chosen ?? isFault;
  const Icon = ICONS[kind];
  return (
    <div className="space-y-1">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex min-h-6 w-full items-center gap-2 text-left text-sm text-muted hover:text-ink"
      >
        {status === "running" ? <Spinner /> : <Icon size={14} className="shrink-0" />}
        <span className="shrink-0">{t(`verb.${kind}`)}</span>
        <span className="truncate font-mono text-xs">{target.slice(0, 300)}</span>
        {status === "failed" && (
          <span className={`shrink-0 text-xs ${isFault ? "text-bad" : ""}`}>
            {exitCode ? t("call.exit", { code: exitCode }) : t("call.failed")}
          </span>
        )}
        {(status === "denied" || status === "canceled") && (
          <span className="shrink-0 text-xs text-warn">{t(`call.${status}`)}</span>
        )}
        {status === "succeeded" && kind === "check" && (
          <span className="shrink-0 text-xs text-good">{t("call.passed")}</span>
        )}
      </button>
      {open && (
        <div className="space-y-1 pb-1 pl-5.5">
          {(target.length > 60 || !(patch || output)) && <p className="code text-muted">{revealControls(target)}</p>}
          {patch && <EditPreview patch={patch} />}
          {!output && status === "failed" && <p className="text-sm text-muted">{t("call.silent")}</p>}
          {output && <Output text={output} label={`${t("call.output")}: ${target.slice(0, 80)}`} />}
        </div>
      )}
    </div>
  );
});
