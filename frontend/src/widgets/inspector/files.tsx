import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowUpIcon, FileIcon, FolderIcon, SquareArrowOutUpRightIcon } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import type { Session } from "../../../../src/sessions/api.ts";
import { TERMINAL_POLL_MS, useSessionView } from "../../entities/session/review.ts";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Code, extensionOf } from "../../shared/ui/code.tsx";
import { IconButton, SearchBox } from "../../shared/ui/controls.tsx";
import { Scroller } from "../../shared/ui/layout.tsx";
import { Empty, Loaded } from "../../shared/ui/states.tsx";

const parentOf = (path: string): string => path.split("/").slice(0, -1).join("/");

function FileText({ path, text }: { path: string; text: string }) {
  const scroller = useRef<HTMLElement>(null);
  const lines = useMemo(() => text.replace(/\n$/, "").split(/\r?\n/), [text]);
  const virtual = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 20,
    overscan: 12,
  });
  return (
    <Scroller ref={scroller} label={path} className="py-1">
      <div className="relative" style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            ref={virtual.measureElement}
            data-index={index}
            className="code absolute inset-x-0 flex"
            style={{ top: start }}
          >
            <span className="w-12 shrink-0 pr-3 text-right text-muted select-none">{index + 1}</span>
            <span className="min-w-0">
              <Code text={lines[index]?.slice(0, 2000) ?? ""} language={extensionOf(path)} />
            </span>
          </div>
        ))}
      </div>
    </Scroller>
  );
}

function Entries({
  entries,
  onPick,
}: {
  entries: { path: string; name: string; folder: boolean }[];
  onPick(path: string): void;
}) {
  return (
    <Scroller label={t("tab.files")} className="p-1">
      {entries.map(({ path, name, folder }) => (
        <button
          key={path}
          type="button"
          className="flex w-full items-center gap-2 rounded px-2 py-1.5 text-sm hover:bg-wash"
          onClick={() => onPick(path)}
        >
          {folder ? (
            <FolderIcon size={14} className="shrink-0 text-accent" />
          ) : (
            <FileIcon size={14} className="shrink-0 text-muted" />
          )}
          <span className="truncate">{name}</span>
        </button>
      ))}
    </Scroller>
  );
}

export function Files({ session }: { session: Session }) {
  const [{ file: path = "", terminal }, show] = useSessionView();
  const [q, setQ] = useState("");
  const entry = useApi(
    "GET /api/sessions/{id}/files",
    { id: session.id, query: { path } },
    { every: terminal && TERMINAL_POLL_MS },
  );
  const found = useApi("GET /api/files", { query: { sessionId: session.id, q } }, { enabled: q !== "", keep: true });
  const edit = useAction(() => call("POST /api/sessions/{id}/editor", { id: session.id, body: { path } }));
  const open = (file: string): void => {
    setQ("");
    show({ tab: "files", file: file || undefined });
  };
  return (
    <>
      <div className="flex items-center gap-1 border-b px-2 py-1 text-sm">
        <IconButton
          label={t("files.up")}
          icon={ArrowUpIcon}
          disabled={path === ""}
          onClick={() => open(parentOf(path))}
        />
        <span className="mr-auto truncate text-muted">/{path}</span>
        <IconButton label={t("editor")} icon={SquareArrowOutUpRightIcon} onClick={() => edit.mutate()} />
        <SearchBox label={t("files.find")} className="min-h-7! w-40!" value={q} onChange={setQ} />
      </div>
      {q ? (
        <Loaded query={found}>
          {({ items }) => (
            <Entries entries={items.map((name) => ({ path: name, name, folder: false }))} onPick={open} />
          )}
        </Loaded>
      ) : (
        <Loaded query={entry}>
          {(data) => (
            <>
              {data.kind === "folder" && (
                <Entries
                  entries={data.entries.map(({ name, kind }) => ({
                    name,
                    path: path ? `${path}/${name}` : name,
                    folder: kind === "folder",
                  }))}
                  onPick={open}
                />
              )}
              {data.kind === "file" &&
                (data.text === null ? (
                  <Empty icon={FileIcon} title={t("diff.binary")} />
                ) : (
                  <FileText path={path} text={data.text} />
                ))}
              {data.truncated && <p className="border-t p-2 text-sm text-muted">{t("files.truncated")}</p>}
            </>
          )}
        </Loaded>
      )}
    </>
  );
}
