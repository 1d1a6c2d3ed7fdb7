import { language, t } from "./preferences.ts";

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1000],
] as const;

const formats = new Map<string, Intl.NumberFormat>();

function format(value: number, options: Intl.NumberFormatOptions): string {
  const key = language.get() + JSON.stringify(options);
  const known = formats.get(key) ?? new Intl.NumberFormat(language.get(), options);
  formats.set(key, known);
  return known.format(value);
}

export function formatDuration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, span]) => milliseconds >= span) ?? ["millisecond", 1];
  const maximumFractionDigits = size > 1 && milliseconds / size < 10 ? 1 : 0;
  return format(milliseconds / size, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits });
}

export function formatAge(time: string): string {
  const age = Date.now() - Date.parse(time);
  const [unit, size] = UNITS.find(([, span]) => age >= span) ?? UNITS[3];
  if (unit === "second") return t("now");
  return format(Math.floor(age / size), { style: "unit", unit, unitDisplay: "narrow" });
}

export const formatTime = (time: string): string =>
  new Date(time).toLocaleString(language.get(), { dateStyle: "medium", timeStyle: "short" });

/** For a time that may have been written for another zone than the reader's. */
export function formatZonedTime(time: string): string {
  const parts = new Intl.DateTimeFormat(language.get(), { timeZoneName: "short" }).formatToParts(new Date(time));
  return `${formatTime(time)} ${parts.find(({ type }) => type === "timeZoneName")?.value}`;
}

export const formatWeekday = (time: string): string =>
  new Date(time).toLocaleString(language.get(), { weekday: "long" });

export const formatCount = (count: number): string => format(count, { notation: "compact", maximumFractionDigits: 1 });

export const formatPercent = (share: number): string => format(share, { style: "percent" });

export const formatCost = (usd: number): string =>
  format(usd, { style: "currency", currency: "USD", maximumFractionDigits: usd < 0.01 ? 4 : 2 });

export const lastName = (path: string): string => path.split("/").at(-1) || path;

export const cx = (...names: (string | false | null | undefined)[]): string => names.filter(Boolean).join(" ");

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.max(1, Math.floor(Math.log10(bytes || 1) / 3)));
  return format(bytes / 1000 ** power, {
    style: "unit",
    unit: ["", "kilobyte", "megabyte", "gigabyte"][power],
    maximumFractionDigits: 1,
  });
}
