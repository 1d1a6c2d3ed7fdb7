import { useVirtualizer } from "@tanstack/react-virtual";
import { CheckIcon, FileIcon, FolderIcon } from "lucide-react";
import { useMemo, useRef } from "react";
import { cx, lastName } from "../../../shared/lib/format.ts";
import { t } from "../../../shared/lib/preferences.ts";
import { LineCounts } from "../../../shared/ui/code.tsx";
import { Scroller } from "../../../shared/ui/layout.tsx";
import { type DiffFile, versionOf } from "./diff-rows.tsx";

const ROW_HEIGHT = 26;

interface Branch {
  name: string;
  depth: number;
  file?: DiffFile;
}

/** Git lists paths in order, so a folder's row goes in wherever the folder first appears. */
function branchesOf(files: DiffFile[]): Branch[] {
  let previous: string[] = [];
  return files.flatMap((file) => {
    const folders = file.path.split("/").slice(0, -1);
    const firstNew = folders.findIndex((name, depth) => name !== previous[depth]);
    previous = folders;
    const opened = firstNew === -1 ? [] : folders.map((name, depth) => ({ name, depth })).slice(firstNew);
    return [...opened, { name: lastName(file.path), depth: folders.length, file }];
  });
}

export function FileTree({
  files,
  viewed,
  onPick,
}: {
  files: DiffFile[];
  viewed: Record<string, string>;
  onPick(path: string): void;
}) {
  const scroller = useRef<HTMLElement>(null);
  const branches = useMemo(() => branchesOf(files), [files]);
  const virtual = useVirtualizer({
    count: branches.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  return (
    <Scroller
      ref={scroller}
      label={t("diff.tree")}
      className="flex-none p-1 text-sm @max-2xl:max-h-36 @2xl:w-52 @2xl:border-r"
    >
      <div className="relative" style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const { name, depth = 0, file } = branches[index] ?? {};
          const place = {
            className: "absolute inset-x-0 flex items-center gap-1.5 rounded pr-2",
            style: { top: start, height: ROW_HEIGHT, paddingLeft: 8 + depth * 12 },
          };
          if (!file) {
            return (
              <div key={index} {...place}>
                <FolderIcon size={13} className="shrink-0 text-muted" />
                <span className="truncate text-muted">{name}</span>
              </div>
            );
          }
          return (
            <button
              key={index}
              type="button"
              {...place}
              className={cx(place.className, "hover:bg-wash")}
              onClick={() => onPick(file.path)}
            >
              {viewed[file.path] === versionOf(file) ? (
                <CheckIcon size={13} className="shrink-0 text-good" />
              ) : (
                <FileIcon size={13} className="shrink-0 text-muted" />
              )}
              <span className="mr-auto truncate">{name}</span>
              {!file.binary && <LineCounts {...file} />}
            </button>
          );
        })}
      </div>
    </Scroller>
  );
}
