import { FileIcon, ImageIcon, type LucideIcon, MessageSquareIcon, XIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Attachment } from "../../../../src/contracts/attachments.ts";
import type { LineComment } from "../../../../src/review/api.ts";
import { removeComment } from "../../entities/session/comments.ts";
import { formatBytes, lastName } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";
import { IconButton } from "../../shared/ui/controls.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { attach, attachmentsOf, detach } from "./drafts.ts";

const MAX_QUOTED_LENGTH = 30;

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
export function Enclosures({ sessionKey, comments }: { sessionKey: string; comments: LineComment[] }) {
  const attachments = useStore(attachmentsOf(sessionKey));
  if (comments.length + attachments.length === 0) return null;
  function remove(file: Attachment): void {
    detach(sessionKey, [file]);
    toast(t("attachment.removed", { name: file.name }), async () => attach(sessionKey, [file]));
  }
  return (
    <div className="flex flex-wrap gap-1.5 px-3 pt-2.5">
      {attachments.map((file) => (
        <Chip
          key={file.hash + file.name}
          icon={file.mime.startsWith("image/") ? ImageIcon : FileIcon}
          title={formatBytes(file.bytes)}
          onRemove={() => remove(file)}
        >
          {file.name}
        </Chip>
      ))}
      {comments.map((comment) => (
        <Chip
          key={comment.id}
          icon={MessageSquareIcon}
          title={comment.text}
          onRemove={() => removeComment(sessionKey, comment)}
        >
          {lastName(comment.path)}: {comment.text.slice(0, MAX_QUOTED_LENGTH)}
        </Chip>
      ))}
    </div>
  );
}
