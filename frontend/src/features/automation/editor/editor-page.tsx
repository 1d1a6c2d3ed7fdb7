import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { CircleCheckIcon, Trash2Icon, Undo2Icon } from "lucide-react";
import type { DraftReport, ProjectFile } from "../../../../../src/automation/api.ts";
import { SETTINGS_FILE } from "../../../entities/project/edit-link.tsx";
import { useProjectName } from "../../../entities/project/names.ts";
import { useProject } from "../../../entities/project/picker.tsx";
import { TrustCard } from "../../../entities/project/trust.tsx";
import { ApiError, call } from "../../../shared/api/client.ts";
import { useApi } from "../../../shared/api/queries.ts";
import { useCommands } from "../../../shared/commands/table.ts";
import { useSettled } from "../../../shared/hooks/use-settled.ts";
import { formatWeekday, formatZonedTime } from "../../../shared/lib/format.ts";
import { t } from "../../../shared/lib/preferences.ts";
import { said } from "../../../shared/lib/said.ts";
import { AskButton } from "../../../shared/ui/ask-button.tsx";
import { Button, IconButton } from "../../../shared/ui/controls.tsx";
import { Bar, Item, List, Output, PageFrame, Scroller, Section } from "../../../shared/ui/layout.tsx";
import { Loading, Problem } from "../../../shared/ui/states.tsx";
import { StepGraph } from "../step-graph.tsx";
import { TextEditor } from "./text-editor.tsx";
import { useDraft } from "./use-draft.ts";

const CHECK_DELAY_MS = 250;
const POLL_MS = 3000;

function Report({ report: { problem, warnings, steps, next } }: { report: DraftReport }) {
  if (problem) {
    return <Problem error={{ message: `${t("file.line", { line: problem.line })}: ${said(problem)}` }} />;
  }
  return (
    <>
      <div role="status" className="space-y-1 text-sm">
        {warnings.map((warning) => (
          <p key={warning.message} className="text-warn wrap-anywhere">
            {said(warning)}
          </p>
        ))}
        {warnings.length === 0 && (
          <p className="flex items-center gap-2 text-muted">
            <CircleCheckIcon size={14} className="text-good" /> {t("file.valid")}
          </p>
        )}
      </div>
      {steps.length > 0 && <StepGraph steps={steps} downwards />}
      {next.length > 0 && (
        <Section title={t("schedule.next")}>
          <List>
            {next.map((time) => (
              <Item key={time} title={<span className="font-normal">{formatZonedTime(time)}</span>}>
                <span className="text-muted">{formatWeekday(time)}</span>
              </Item>
            ))}
          </List>
        </Section>
      )}
    </>
  );
}

function Overtaken({ file, draft }: { file: ProjectFile; draft: ReturnType<typeof useDraft> }) {
  return (
    <div role="alert" className="card space-y-2 border-warn/40 p-3 text-sm">
      <p className="font-medium">{t(file.digest ? "file.overtaken" : "file.gone")}</p>
      {file.digest && <Output label={t("file.onDisk")} text={file.text} />}
      <div className="flex flex-wrap gap-2">
        <Button onClick={draft.revert}>{t("file.takeTheirs")}</Button>
        <AskButton
          label={t("file.takeMine")}
          subject={file.path}
          warning={t("file.takeMine.warning")}
          act={() => draft.save.mutateAsync(file.digest)}
        />
      </div>
    </div>
  );
}

function listOf(path: string) {
  if (path === SETTINGS_FILE) return { to: "/settings", search: { section: "project" } } as const;
  return { to: "/automation", search: { section: path.split("/")[1] } } as const;
}

function Editor({ cwd, file }: { cwd: string; file: ProjectFile }) {
  const { path, digest } = file;
  const navigate = useNavigate();
  const nameOf = useProjectName();
  const draft = useDraft(cwd, file);
  const checked = useSettled(draft.text, CHECK_DELAY_MS);
  const check = useApi("POST /api/project/file/check", { body: { cwd, path, text: checked } }, { keep: true });
  const problem = check.data?.problem;
  const canSave = draft.isUnsaved && !draft.isOvertaken && !draft.save.isPending;
  // The report beside the text already shows a fault in it, and the card above that a change on disk.
  const { error } = draft.save;
  const isShown = error instanceof ApiError && ["invalid_config", "stale_review"].includes(error.code);
  useCommands([{ label: t("save"), keys: "mod+S", run: () => canSave && draft.saveAsBegun() }]);

  async function remove(expect: string): Promise<void> {
    await call("DELETE /api/project/file", { query: { cwd, path, expect } });
    await navigate(listOf(path));
  }

  return (
    <>
      <Bar>
        <Link {...listOf(path)} className="shrink-0 pl-1 text-sm text-muted hover:text-ink max-md:hidden">
          {nameOf(cwd)} /
        </Link>
        <h1 className="truncate font-semibold">{path.replace(".giga/", "")}</h1>
        <span className="mr-auto text-xs whitespace-nowrap text-muted max-sm:invisible max-sm:w-0">
          {draft.isUnsaved && t("file.unsaved")}
        </span>
        {draft.canRevert && <IconButton label={t("file.revert")} icon={Undo2Icon} onClick={draft.revert} />}
        {digest && (
          <AskButton
            iconOnly
            icon={Trash2Icon}
            label={t("delete")}
            subject={path}
            warning={t("file.delete.warning")}
            act={() => remove(digest)}
          />
        )}
        <Button look="accent" disabled={!canSave || Boolean(problem)} onClick={draft.saveAsBegun}>
          {t("save")}
        </Button>
      </Bar>
      <div className="flex min-h-0 flex-1 max-lg:flex-col">
        <TextEditor
          path={path}
          text={draft.text}
          problem={problem ? { line: problem.line, message: said(problem) } : undefined}
          onChange={draft.edit}
        />
        <Scroller
          label={t("file.report")}
          className="flex-none! space-y-3 p-3 max-lg:max-h-[45%] max-lg:border-t lg:w-2/5 lg:border-l"
        >
          {draft.isOvertaken && <Overtaken file={file} draft={draft} />}
          <Problem error={check.error ?? (isShown ? null : error)} />
          {check.data && <Report report={check.data} />}
          <TrustCard cwd={cwd} />
        </Scroller>
      </div>
    </>
  );
}

export function EditorPage() {
  const chosen = useProject();
  const { project: cwd = chosen, path = SETTINGS_FILE } = useSearch({ from: "/edit" });
  const query = useApi("GET /api/project/file", { query: { cwd, path } }, { enabled: cwd !== "", every: POLL_MS });
  if (query.data) return <Editor key={`${cwd}/${path}`} cwd={cwd} file={query.data} />;
  return <PageFrame title={path}>{query.error ? <Problem error={query.error} /> : <Loading />}</PageFrame>;
}
