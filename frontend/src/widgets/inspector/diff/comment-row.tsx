import { PencilIcon, XIcon } from "lucide-react";
import { hasWords } from "../../../../../src/contracts/comment-words.ts";
import type { LineComment } from "../../../../../src/review/api.ts";
import { removeComment, saveComments, writeComment } from "../../../entities/session/comments.ts";
import { t } from "../../../shared/lib/preferences.ts";
import { revealControls } from "../../../shared/ui/code.tsx";
import { IconButton, isPlainEnter, takeFocus } from "../../../shared/ui/controls.tsx";
import { Badge } from "../../../shared/ui/layout.tsx";
import { showFailure } from "../../../shared/ui/toasts.tsx";

interface Props {
  comment: LineComment;
  /** Otherwise it quotes the line that it was written on. */
  isAtLine: boolean;
  sessionId: string;
  editing: boolean;
  onEditing(id?: string): void;
  /** Takes the focus back, so that the next key is a shortcut again. */
  onDone(): void;
}

export function CommentRow({ comment, isAtLine, sessionId, editing, onEditing, onDone }: Props) {
  function finish(): void {
    // A field also loses the focus when its window does, and the writer will be back.
    if (!document.hasFocus()) return void saveComments(sessionId).catch(() => {});
    if (hasWords(comment)) saveComments(sessionId).catch(showFailure);
    else removeComment(sessionId, comment);
    onEditing();
  }
  return (
    <div className="space-y-1 border-y bg-side p-2 md:pl-11">
      {!isAtLine && (
        <p className="flex items-center gap-2 text-muted">
          {comment.isOutdated && <Badge tone="warn">{t("comment.outdated")}</Badge>}
          <span className="code truncate whitespace-nowrap!">{`${comment.line}: ${revealControls(comment.code)}`}</span>
        </p>
      )}
      {editing ? (
        <textarea
          ref={takeFocus}
          className="field field-sizing-content block min-h-14 resize-none py-2"
          aria-label={t("comment")}
          placeholder={t("comment.hint")}
          value={comment.text}
          onChange={({ target }) => writeComment(sessionId, { ...comment, text: target.value })}
          onBlur={finish}
          onKeyDown={(event) => {
            if (!isPlainEnter(event) && event.key !== "Escape") return;
            event.preventDefault();
            onDone();
          }}
        />
      ) : (
        <div className="card flex items-start gap-1 p-1 pl-2.5 text-sm">
          <p className="min-w-0 flex-1 py-1 whitespace-pre-wrap wrap-anywhere">{comment.text}</p>
          <IconButton label={t("edit")} icon={PencilIcon} onClick={() => onEditing(comment.id)} />
          <IconButton label={t("remove")} icon={XIcon} onClick={() => removeComment(sessionId, comment)} />
        </div>
      )}
    </div>
  );
}
