import { FileIcon, ImageIcon, type LucideIcon, MessageSquareIcon, XIcon } from "lucide-react";
import type { ReactNode } from "react";
import { commentsOf, removeComment } from "../../entities/session/review.ts";
import { formatBytes, lastName } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import { IconButton } from "../../shared/ui/controls.tsx";
import { useAttachments } from "./use-attachments.ts";

function Chip({
  icon: Icon,
  title,
  onRemove,
  children,
}: {
  icon: LucideIcon;
  title: string;
  onRemove(): void;
  children: ReactNode;
}) {
  return (
    <span title={title} className="inline-flex max-w-full items-center gap-1.5 rounded-md bg-wash pl-2 text-xs">
      <Icon size={12} className="shrink-0 text-muted" />
      <span className="truncate">{children}</span>
      <IconButton label={t("remove")} icon={XIcon} className="h-6!" onClick={onRemove} />
    </span>
  );
}

/** The files and comments that go with the next message. */
export function Enclosures({ sessionKey }: { sessionKey: string }) {
  const comments = useStore(commentsOf(sessionKey));
  const { attachments, setAttachments } = useAttachments(sessionKey);
  if (comments.length + attachments.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-1.5 px-3 pt-2.5">
      {attachments.map(({ hash, name, mime, bytes }) => (
        <Chip
          key={hash + name}
          icon={mime.startsWith("image/") ? ImageIcon : FileIcon}
          title={formatBytes(bytes)}
          onRemove={() => setAttachments(attachments.filter((other) => other.hash !== hash || other.name !== name))}
        >
          {name}
        </Chip>
      ))}
      {comments.map(({ id, path, line, text }) => (
        <Chip key={id} icon={MessageSquareIcon} title={text} onRemove={() => removeComment(sessionKey, id)}>
          {lastName(path)}:{line}
        </Chip>
      ))}
    </div>
  );
}
