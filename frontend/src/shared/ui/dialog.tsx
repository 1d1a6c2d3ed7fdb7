import { type LucideIcon, PlusIcon, XIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { RouteName } from "../../../../src/ui/api.ts";
import { useAction } from "../api/queries.ts";
import { t } from "../lib/preferences.ts";
import { Button, type Choice, IconButton } from "./controls.tsx";
import { Problem } from "./states.tsx";
import { useUnsent } from "./unsent.ts";

interface DialogProps {
  title: string;
  onClose(): void;
  children: ReactNode;
  /** No heading or padding. */
  bare?: boolean;
}

function showModal(dialog: HTMLDialogElement | null): void {
  if (!dialog || dialog.open) return;
  dialog.showModal();
  const fields = [...dialog.querySelectorAll<HTMLInputElement>("input, textarea, select")].filter((field) =>
    field.checkVisibility(),
  );
  const typed = fields.find((field) => !field.matches("select, [type=checkbox]"));
  (typed ?? fields[0] ?? dialog.querySelector<HTMLElement>("[type=submit]"))?.focus();
  const isContinued = dialog.querySelector("[data-unsent]") && (typed?.type === "text" || typed?.type === "textarea");
  if (isContinued) typed.setSelectionRange(typed.value.length, typed.value.length);
}

/** Open for as long as it is mounted. Once something is typed in it, a click outside no longer closes it. */
export function Dialog({ title, onClose, children, bare }: DialogProps) {
  const [hasInput, setHasInput] = useState(false);
  return (
    <dialog
      ref={showModal}
      aria-label={title}
      closedby={hasInput && !bare ? "closerequest" : "any"}
      onChange={() => setHasInput(true)}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      className="card mx-auto mt-[10vh] max-h-[82vh] w-xl max-w-[94vw] scroll-pb-14 text-base text-ink shadow-2xl backdrop:bg-black/40 max-md:not-has-[input,textarea]:mt-auto max-md:not-has-[input,textarea]:mb-3"
    >
      {bare ? (
        children
      ) : (
        <div className="space-y-3 p-4">
          <div className="flex items-center justify-between gap-2">
            <h2 className="font-semibold wrap-anywhere">{title}</h2>
            <IconButton label={t("close")} icon={XIcon} onClick={onClose} />
          </div>
          {children}
        </div>
      )}
    </dialog>
  );
}

export interface FormField<Name extends string> {
  name: Name;
  label: string;
  hint?: string | undefined;
  initial?: string | undefined;
  placeholder?: string;
  choices?: readonly Choice<string>[];
  lines?: number;
  optional?: boolean;
  /** A number above zero. */
  numeric?: "whole" | "decimal";
  /** Seldom needed, so it waits behind a disclosure. */
  folded?: boolean;
  /** A key or a password may be typed here, so its text is not kept when the form closes. */
  secret?: boolean;
}

interface FormProps<Name extends string> extends Omit<DialogProps, "children" | "bare"> {
  fields?: FormField<Name>[];
  /** Tells it from other forms with this title on its page, so that each gets its own unsent text back. */
  about?: string;
  action: string;
  submit(values: Record<Name, string>): Promise<unknown>;
  refreshes?: RouteName[];
  children?: ReactNode;
  /** Stands below the fields. */
  after?: ReactNode;
}

const NUMBERS = { whole: { min: 1 }, decimal: { min: 0.01, step: "any" } };

function Control({ name, initial, placeholder, choices, lines, optional, numeric }: FormField<string>) {
  const shared = { name, defaultValue: initial, required: !optional, className: "field" };
  if (lines) return <textarea {...shared} rows={lines} placeholder={placeholder} />;
  if (numeric) return <input {...shared} type="number" {...NUMBERS[numeric]} />;
  if (!choices) return <input {...shared} autoComplete="off" placeholder={placeholder} />;
  // A value that is not among the choices, or not yet, must not turn into the first one.
  const isOffered = !initial || choices.some(([value]) => value === initial);
  return (
    <select {...shared} key={String(isOffered)} required={false}>
      {[...choices, ...(isOffered ? [] : [[initial, initial]])].map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

function Fields({ fields }: { fields: FormField<string>[] }) {
  return fields.map((field) => (
    // biome-ignore lint/a11y/noLabelWithoutControl: Control renders it
    <label key={field.name} className="block space-y-1 text-sm">
      <span className="block text-muted">{field.label}</span>
      <Control {...field} />
      {field.hint && <span className="block text-xs text-muted">{field.hint}</span>}
    </label>
  ));
}

/** A choice is not kept, since it can be a consent. */
function typedIn(form: HTMLFormElement, fields: FormField<string>[]): Record<string, string> {
  const values = new FormData(form);
  const typed = fields.flatMap(({ name, initial = "", choices, secret }) => {
    const text = String(values.get(name) ?? "");
    return choices || secret || text === initial ? [] : [[name, text]];
  });
  return Object.fromEntries(typed);
}

/** Closes once `submit` succeeds. A failure is shown under what was typed, and what was not sent is there the next time. */
export function FormDialog<Name extends string>({
  fields: given = [],
  about,
  action,
  submit,
  refreshes,
  children,
  after,
  ...dialog
}: FormProps<Name>) {
  const unsent = useUnsent(dialog.title, about);
  const fields = given.map((field) => ({ ...field, initial: unsent.restored?.[field.name] ?? field.initial }));
  async function send(values: Record<Name, string>): Promise<void> {
    await submit(values);
    unsent.keep({});
    dialog.onClose();
  }
  const sending = useAction(send, { inline: true, refreshes });
  const folded = fields.filter((field) => field.folded);
  return (
    <Dialog {...dialog}>
      <form
        key={String(unsent.restored === undefined)}
        className="space-y-3"
        onChange={(event) => unsent.keep(typedIn(event.currentTarget, given))}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          // The Enter that opened the dialog may still be down.
          if (event.repeat && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
          else if (event.ctrlKey || event.metaKey) event.currentTarget.requestSubmit();
        }}
        onSubmit={(event) => {
          event.preventDefault();
          if (sending.isPending) return;
          sending.mutate(Object.fromEntries(new FormData(event.currentTarget)) as Record<Name, string>);
        }}
      >
        {children}
        {unsent.restored && (
          <p data-unsent className="flex items-center justify-between gap-2 text-sm text-muted">
            {t("unsent")}
            <Button onClick={unsent.forget}>{t("unsent.clear")}</Button>
          </p>
        )}
        <Fields fields={fields.filter((field) => !field.folded)} />
        {folded.length > 0 && (
          <details
            className="space-y-3"
            open={folded.some((field) => field.initial)}
            // A browser cannot point at a wrong value that is out of sight.
            onInvalidCapture={(event) => event.currentTarget.setAttribute("open", "")}
          >
            <summary className="min-h-6 text-sm text-muted hover:text-ink">{t("more.settings")}</summary>
            <Fields fields={folded} />
          </details>
        )}
        {after}
        <Problem error={sending.error} />
        <div className="sticky bottom-0 -mb-3 flex justify-end gap-2 bg-raised pt-1 pb-3">
          <Button onClick={dialog.onClose}>{t("cancel")}</Button>
          <Button type="submit" look="accent" busy={sending.isPending}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** A button that opens a form. */
export function FormButton<Name extends string>({
  icon = PlusIcon,
  look,
  ...form
}: Omit<FormProps<Name>, "onClose"> & { icon?: LucideIcon; look?: "accent" | "quiet" }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={icon} look={look} onClick={() => setOpen(true)}>
        {form.title}
      </Button>
      {open && <FormDialog {...form} onClose={() => setOpen(false)} />}
    </>
  );
}
