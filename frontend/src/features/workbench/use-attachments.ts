import type { ClipboardEvent } from "react";
import { call } from "../../shared/api/client.ts";
import { useAction } from "../../shared/api/queries.ts";
import { useStore } from "../../shared/lib/store.ts";
import { attach, attachmentsOf } from "./drafts.ts";

const LARGE_PASTE_LENGTH = 8000;

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** The files that go with the next message. They are stored at once, so that the draft can survive a reload. */
export function useAttachments(key: string) {
  const upload = useAction(
    async ({ files, allowSensitive }: { files: File[]; allowSensitive?: boolean }) => {
      for (const file of files) {
        const stored = await call("POST /api/attachments", {
          body: { name: file.name, base64: await base64Of(file), allowSensitive },
        });
        attach(key, [stored]);
      }
    },
    { inline: true },
  );

  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData.getData("text/plain");
    const files =
      text.length > LARGE_PASTE_LENGTH ? [new File([text], "pasted.txt")] : Array.from(event.clipboardData.files);
    if (files.length === 0) return;
    event.preventDefault();
    upload.mutate({ files });
  }

  return { attachments: useStore(attachmentsOf(key)), upload, onPaste };
}
