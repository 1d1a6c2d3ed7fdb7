import { useNavigate, useSearch } from "@tanstack/react-router";
import { HistoryIcon, PlayIcon } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import type { Run } from "../../../../src/contracts/execution.ts";
import { AddAgent, AgentList } from "../../entities/harness/agents.tsx";
import { chooseProject, ProjectPicker, useProject } from "../../entities/project/picker.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { useCommands } from "../../shared/commands/table.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Bar, Item, List, Scroller, Section } from "../../shared/ui/layout.tsx";
import { Composer } from "./composer.tsx";
import { addToDraft, attachmentsOf, draftOf } from "./drafts.ts";
import { SandboxOffer } from "./sandbox-offer.tsx";

const NativeHistory = lazy(async () => ({ default: (await import("./native-history.tsx")).NativeHistory }));

export function StartPage() {
  const navigate = useNavigate();
  const offered = useSearch({ from: "/" }).project;
  const cwd = useProject();
  const [importing, setImporting] = useState(false);
  const isFirstVisit = useApi("GET /api/projects").data?.items.length === 0;
  async function open({ sessionId }: Run): Promise<void> {
    await navigate({ to: "/sessions/$id", params: { id: sessionId } });
    // What was typed while the session was being made belongs to it.
    addToDraft(sessionId, draftOf("new").get(), attachmentsOf("new").get());
    attachmentsOf("new").set([]);
    draftOf("new").set("");
  }
  const demo = useAction(() =>
    call("POST /api/demo", { body: {} }).then(({ sessionId: id }) => navigate({ to: "/sessions/$id", params: { id } })),
  );
  useCommands([{ label: t("demo.start"), run: () => demo.mutate() }]);
  useEffect(() => {
    if (offered) chooseProject(offered);
  }, [offered]);

  return (
    <>
      <Bar>
        <h1 className="pl-1 font-semibold">{t("session.new")}</h1>
      </Bar>
      <Scroller label={t("session.new")} className="flex">
        <div className="m-auto w-full max-w-2xl space-y-8 p-4 pb-[12vh]">
          <div className="space-y-3">
            <div className="flex flex-wrap items-end justify-between gap-3">
              <div>
                <h2 className="text-xl font-semibold tracking-tight">
                  {t(isFirstVisit ? "start.welcome" : "start.title")}
                </h2>
                <p className="text-sm text-muted">{t("start.hint")}</p>
              </div>
              <ProjectPicker />
            </div>
            <Composer cwd={cwd} onStarted={open} />
            {cwd && (
              <Button look="quiet" icon={HistoryIcon} onClick={() => setImporting(true)}>
                {t("native.open")}
              </Button>
            )}
            <Suspense>{importing && <NativeHistory cwd={cwd} onClose={() => setImporting(false)} />}</Suspense>
          </div>
          {isFirstVisit && (
            <>
              <Section title={t("agents")} hint={t("agents.hint")} actions={<AddAgent />}>
                <AgentList />
              </Section>
              <List>
                <SandboxOffer />
                <Item title={t("demo.title")} detail={t("demo.hint")}>
                  <Button icon={PlayIcon} busy={demo.isPending} onClick={() => demo.mutate()}>
                    {t("demo.start")}
                  </Button>
                </Item>
              </List>
            </>
          )}
        </div>
      </Scroller>
    </>
  );
}
