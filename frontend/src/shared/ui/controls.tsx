import { ChevronDownIcon, LoaderCircleIcon, type LucideIcon } from "lucide-react";
import type { ComponentProps, KeyboardEvent } from "react";
import { showKeys } from "../commands/table.ts";
import { cx } from "../lib/format.ts";

const LOOKS = {
  accent: "bg-solid text-white hover:brightness-110",
  plain: "border bg-raised hover:bg-wash",
  quiet: "text-muted hover:bg-wash hover:text-ink",
};

interface ButtonProps extends ComponentProps<"button"> {
  look?: keyof typeof LOOKS;
  icon?: LucideIcon;
  busy?: boolean;
}

export const buttonClass = (look: keyof typeof LOOKS = "plain"): string =>
  cx(
    "inline-flex h-7 shrink-0 items-center justify-center gap-1.5 rounded-md px-2.5 text-sm font-medium whitespace-nowrap disabled:opacity-50 max-md:h-9",
    LOOKS[look],
  );

export function Button({ look, icon: Icon, busy, className, children, disabled, ...rest }: ButtonProps) {
  return (
    <button type="button" className={cx(buttonClass(look), className)} disabled={disabled || busy} {...rest}>
      {busy ? <Spinner /> : Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

export function IconButton({ label, className, ...rest }: ButtonProps & { label: string }) {
  return (
    <Button look="quiet" aria-label={label} title={label} className={cx("aspect-square px-0!", className)} {...rest} />
  );
}

export function Spinner() {
  return <LoaderCircleIcon size={14} className="shrink-0 motion-safe:animate-spin" />;
}

export type Choice<Value> = readonly [value: Value, label: string];

interface ChooserProps<Value> {
  label: string;
  value: Value;
  choices: readonly Choice<Value>[];
  onChange(value: Value): void;
}

export function Picker<Value extends string>({
  label,
  value,
  choices,
  onChange,
  quiet,
}: ChooserProps<Value> & { quiet?: boolean }) {
  const known = choices.some(([choice]) => choice === value);
  return (
    <span className="relative inline-flex min-w-0 items-center">
      <select
        aria-label={label}
        title={label}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
        className={cx(
          "field-sizing-content h-7 max-w-52 appearance-none truncate rounded-md pr-6 pl-2 text-sm hover:bg-wash max-md:h-9",
          quiet ? "text-muted hover:text-ink" : "border bg-raised",
        )}
      >
        {[...choices, ...(known ? [] : [[value, value]])].map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDownIcon size={12} className="pointer-events-none absolute right-2 text-muted" />
    </span>
  );
}

/** Not `scrollIntoView`, which would move the page too. */
function scrollSidewaysTo(button: HTMLButtonElement | null): void {
  const row = button?.parentElement;
  if (button && row) {
    row.scrollLeft += Math.max(0, button.getBoundingClientRect().right - row.getBoundingClientRect().right);
  }
}

/** A few choices that are all in view. */
export function Segments<Value extends string>({ label, value, choices, onChange }: ChooserProps<Value>) {
  return (
    <fieldset aria-label={label} className="flex min-w-0 gap-0.5 overflow-x-auto">
      {choices.map(([choice, text]) => (
        <Button
          key={choice}
          look="quiet"
          ref={choice === value ? scrollSidewaysTo : undefined}
          aria-pressed={choice === value}
          className="aria-pressed:bg-wash aria-pressed:text-ink"
          onClick={() => onChange(choice)}
        >
          {text}
        </Button>
      ))}
    </fieldset>
  );
}

export function Toggle({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}) {
  return (
    <label className="inline-flex min-h-6 cursor-pointer items-center gap-1.5 text-sm text-muted">
      <input
        type="checkbox"
        className="shrink-0 accent-solid"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {label}
    </label>
  );
}

export function Keys({ keys }: { keys: string }) {
  return <kbd className="rounded border px-1.5 font-sans text-xs whitespace-nowrap text-muted">{showKeys(keys)}</kbd>;
}

/** Enter, but not the one that ends an input method's composition, which Safari marks only by its key code. */
export function isPlainEnter({ key, shiftKey, nativeEvent }: KeyboardEvent): boolean {
  return key === "Enter" && !shiftKey && !nativeEvent.isComposing && nativeEvent.keyCode !== 229;
}

/** As a `ref`, for a field that appears because the user asked for it. */
export const takeFocus = (element: HTMLElement | null): void => element?.focus();

interface SearchProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange(text: string): void;
}

export function SearchBox({ label, className, onChange, ...rest }: SearchProps) {
  return (
    <input
      type="search"
      className={cx("field", className)}
      aria-label={label}
      placeholder={label}
      onChange={(event) => onChange(event.target.value)}
      // The first Escape empties it, and the next hands the keys back to the shortcuts.
      onKeyDown={({ key, currentTarget: box }) => key === "Escape" && !box.value && box.blur()}
      {...rest}
    />
  );
}
