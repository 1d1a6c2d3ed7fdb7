import {
  AppWindowIcon,
  PlayIcon,
  RefreshCwIcon,
  ScrollTextIcon,
  SquareArrowOutUpRightIcon,
  SquareIcon,
} from "lucide-react";
import { useState } from "react";
import type { Preview as PreviewState } from "../../../../src/execution/api.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import { EditLink } from "../../entities/project/edit-link.tsx";
import { TrustCard } from "../../entities/project/trust.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useSaved } from "../../shared/lib/store.ts";
import { Button, buttonClass, IconButton, isPlainEnter, Spinner } from "../../shared/ui/controls.tsx";
import { Badge, Output, Scroller } from "../../shared/ui/layout.tsx";
import { Empty, Loaded, Problem } from "../../shared/ui/states.tsx";

const POLL_MS = 1000;
// All but the right to take the Cockpit's own tab elsewhere.
const FRAME_RIGHTS = "allow-scripts allow-same-origin allow-forms allow-popups allow-modals allow-downloads";

function Log({ preview: { log } }: { preview: PreviewState }) {
  return <Output label={t("preview.log")} text={log || t("preview.silent")} />;
}

function App({ id, preview, url, onStop }: { id: string; preview: PreviewState; url: string; onStop(): void }) {
  const [path, setPath] = useSaved(`preview.${id}`, "/");
  const [loads, setLoads] = useState(0);
  const [showsLog, setShowsLog] = useState(false);
  const address = url + path.replace(/^\/+/, "");
  function load(typed: string): void {
    setPath(typed);
    setLoads(loads + 1);
  }
  return (
    <>
      <div className="flex items-center gap-1 border-b px-2 py-1">
        <IconButton label={t("refresh")} icon={RefreshCwIcon} onClick={() => load(path)} />
        <input
          className="field min-h-7! min-w-0 flex-1 font-mono"
          aria-label={t("preview.path")}
          defaultValue={path}
          onKeyDown={(event) => isPlainEnter(event) && load(event.currentTarget.value)}
        />
        {preview.sandboxed && <Badge>{t("profile.sandbox")}</Badge>}
        <a
          href={address}
          target="_blank"
          rel="noreferrer"
          aria-label={t("preview.open")}
          title={t("preview.open")}
          className={cx(buttonClass("quiet"), "aspect-square px-0!")}
        >
          <SquareArrowOutUpRightIcon size={14} />
        </a>
        <IconButton
          label={t("preview.log")}
          icon={ScrollTextIcon}
          aria-pressed={showsLog}
          onClick={() => setShowsLog(!showsLog)}
        />
        <IconButton label={t("preview.stop")} icon={SquareIcon} onClick={onStop} />
      </div>
      {location.protocol === "https:" ? (
        <Empty icon={AppWindowIcon} title={t("preview.elsewhere", { url })} />
      ) : (
        <iframe
          key={loads}
          src={address}
          title={t("tab.preview")}
          sandbox={FRAME_RIGHTS}
          className="min-h-0 w-full flex-1 bg-white scheme-light"
        />
      )}
      {showsLog && (
        <div className="shrink-0 border-t p-2">
          <Log preview={preview} />
        </div>
      )}
    </>
  );
}

export function Preview({ session: { id, project } }: { session: Session }) {
  const query = useApi("GET /api/sessions/{id}/preview", { id }, { every: POLL_MS });
  const options = { refreshes: ["GET /api/sessions/{id}/preview" as const] };
  const start = useAction(() => call("POST /api/sessions/{id}/preview", { id, body: {} }), options);
  const stop = useAction(() => call("DELETE /api/sessions/{id}/preview", { id }), options);
  const startButton = (label: string) => (
    <Button icon={PlayIcon} busy={start.isPending} onClick={() => start.mutate()}>
      {label}
    </Button>
  );

  function draw(preview: PreviewState) {
    const { status, url, command, error } = preview;
    if (url) return <App id={id} preview={preview} url={url} onStop={stop.mutate} />;
    if (status === "stopped") {
      return (
        <Scroller label={t("tab.preview")} className="flex flex-col p-3">
          <TrustCard cwd={project} />
          <Empty icon={AppWindowIcon} title={t(command ? "preview.ready" : "preview.none")}>
            <p className={cx(command && "code")}>{command ?? t("preview.hint")}</p>
            {command ? startButton(t("preview.start")) : <EditLink project={project} label={t("project.edit")} />}
          </Empty>
        </Scroller>
      );
    }
    return (
      <Scroller label={t("tab.preview")} className="space-y-3 p-3">
        <Problem error={error} />
        <div className="flex items-center gap-2 text-sm text-muted">
          {!error && <Spinner />}
          <code className="code mr-auto">{command}</code>
          {error ? startButton(t("retry")) : <Button onClick={() => stop.mutate()}>{t("preview.stop")}</Button>}
        </div>
        <Log preview={preview} />
      </Scroller>
    );
  }

  return <Loaded query={query}>{draw}</Loaded>;
}
