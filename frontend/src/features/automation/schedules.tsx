import { PauseIcon, PlayIcon, TimerIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Schedule } from "../../../../src/automation/api.ts";
import { EditLink } from "../../entities/project/edit-link.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { formatTime, formatZonedTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Button, IconButton } from "../../shared/ui/controls.tsx";
import { Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { useOpenStarted } from "./definitions.tsx";
import { NewFile } from "./editor/new-file.tsx";

export function Schedules({ cwd }: { cwd: string }) {
  const open = useOpenStarted();
  // A slot that is skipped starts nothing, and so sends no event.
  const query = useApi("GET /api/schedules", { query: { cwd } }, { every: 15_000 });
  const run = useAction((id: string) => call("POST /api/schedules/{id}/start", { id, body: { cwd } }).then(open));
  const pause = useAction(
    ({ name, paused }: Schedule) => call("PATCH /api/schedules/{id}", { id: name, body: { cwd, paused: !paused } }),
    { refreshes: ["GET /api/schedules"] },
  );
  const detailOf = ({ error, timing, next, paused, history }: Schedule): ReactNode =>
    error ? (
      <span className="text-bad">{said(error)}</span>
    ) : (
      <>
        <code className="code">{timing}</code> ·{" "}
        {paused ? t("schedule.paused") : next.slice(0, 3).map(formatZonedTime).join(" · ")}
        {history[0]?.note && (
          <span className="block">{`${formatTime(history[0].slot)}: ${said(history[0].noteMessage ?? history[0].note)}`}</span>
        )}
      </>
    );
  return (
    <Section
      title={t("schedules")}
      hint={t("schedules.hint")}
      actions={<NewFile cwd={cwd} kind="schedules" taken={query.data?.items.map(({ name }) => name) ?? []} />}
    >
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("definitions.none", { kind: "schedules" })}>
            {items.map((item) => (
              <Item key={item.name} title={item.name} detail={detailOf(item)}>
                <EditLink iconOnly project={cwd} path={item.path ?? ""} label={`${t("edit")}: ${item.name}`} />
                <IconButton
                  label={t(item.paused ? "resume" : "schedule.pause")}
                  icon={item.paused ? TimerIcon : PauseIcon}
                  onClick={() => pause.mutate(item)}
                />
                <Button icon={PlayIcon} disabled={run.isPending} onClick={() => run.mutate(item.name)}>
                  {t("schedule.now")}
                </Button>
              </Item>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}
