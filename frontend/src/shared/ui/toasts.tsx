import { XIcon } from "lucide-react";
import { t } from "../lib/preferences.ts";
import { createStore, useStore } from "../lib/store.ts";
import { Button, IconButton } from "./controls.tsx";
import { type Failure, Problem } from "./states.tsx";

const SHOWN_MS = 10_000;
const MAX_TOASTS = 3;

interface Toast {
  id: string;
  text?: string;
  error?: Failure;
  undo?: (() => Promise<unknown>) | undefined;
}

const toasts = createStore<Toast[]>([]);

export function dismiss(id: string): void {
  const others = toasts.get().filter((other) => other.id !== id);
  if (others.length < toasts.get().length) toasts.set(others);
}

function show(content: Omit<Toast, "id">, id: string = crypto.randomUUID()): string {
  dismiss(id);
  toasts.set([...toasts.get(), { id, ...content }].slice(-MAX_TOASTS));
  return id;
}

export function toast(text: string, undo?: () => Promise<unknown>): void {
  setTimeout(dismiss, SHOWN_MS, show({ text, undo }));
}

/** Stays until it is closed, since it says what to do. */
export function showFailure(error: Failure, id?: string): void {
  show({ error }, id);
}

/** They have a place of their own, under the session list or above a phone's page, and so cover nothing. */
export function Toasts() {
  return (
    <div
      aria-live="polite"
      className="flex max-h-[40dvh] shrink-0 flex-col gap-1.5 overflow-y-auto bg-side p-2 empty:p-0 max-md:order-first md:w-0 md:min-w-full md:border-r"
    >
      {useStore(toasts).map(({ id, text, error, undo }) => (
        <div key={id} className="card flex items-start gap-1 p-1.5 text-sm shadow-sm">
          <div className="min-w-0 flex-1 self-center">
            {error ? <Problem error={error} /> : <p className="px-1.5 wrap-anywhere">{text}</p>}
          </div>
          {undo && (
            <Button
              onClick={() => {
                dismiss(id);
                undo().catch(showFailure);
              }}
            >
              {t("undo")}
            </Button>
          )}
          <IconButton label={t("close")} icon={XIcon} onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
