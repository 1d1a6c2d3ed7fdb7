import { HourglassIcon, PlayIcon } from "lucide-react";
import { useState } from "react";
import type { Run } from "../../../../src/contracts/execution.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button, type Choice } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import type { Picks, useEffectiveSettings } from "./use-picks.ts";

interface Props {
  effective: ReturnType<typeof useEffectiveSettings>;
  onPick(picks: Picks): void;
}

/** Chooses what the next run does at a usage limit. */
export function LimitMenu({ effective: { agent, onLimit }, onPick }: Props) {
  const [isOpen, setOpen] = useState(false);
  const others = useAgents().filter(
    ({ id, kind, status }) => id !== agent && kind !== "scripted" && status !== "missing",
  );
  const choices: Choice<string>[] = [
    ["fail", t("limit.fail")],
    ["wait", t("limit.wait")],
    ...others.map(({ id, name }): Choice<string> => [id, t("limit.handOver", { agent: name })]),
  ];
  const title = `${t("limit.choice")}: ${choices.find(([value]) => value === onLimit)?.[1] ?? onLimit}`;
  return (
    <>
      <Button
        look="quiet"
        icon={HourglassIcon}
        className={onLimit === "fail" ? "relative" : "relative text-accent!"}
        title={title}
        onClick={() => setOpen(true)}
      >
        <span className="sr-only">{title}</span>
      </Button>
      {isOpen && (
        <FormDialog
          title={t("limit.choice")}
          action={t("save")}
          fields={[{ name: "onLimit", label: t("limit.label"), initial: onLimit, choices }]}
          submit={async (values) => onPick(values)}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

/** For a run that waits, and not for a person. */
export function LimitCard({ run: { id, resumesAt } }: { run: Run }) {
  const tryNow = useAction(() => call("POST /api/runs/{id}/retry", { id, body: {} }));
  return (
    <div className="card flex items-center gap-2 py-1.5 pr-1.5 pl-3 text-sm">
      <HourglassIcon size={14} className="shrink-0 text-warn" />
      <span className="mr-auto">{t("limit.until", { time: formatTime(resumesAt ?? "") })}</span>
      <Button icon={PlayIcon} busy={tryNow.isPending} onClick={() => tryNow.mutate()}>
        {t("limit.tryNow")}
      </Button>
    </div>
  );
}
