import type { Provider } from "../../../../src/providers/api.ts";
import { call } from "../../shared/api/client.ts";
import { linesOf } from "../../shared/lib/lines.ts";
import { t } from "../../shared/lib/preferences.ts";
import type { Choice } from "../../shared/ui/controls.tsx";
import { FormButton, FormDialog, type FormField } from "../../shared/ui/dialog.tsx";

const PROTOCOLS = ["openai-chat", "openai-responses", "anthropic", "gemini", "gigachat"] as const;
const KEYCHAIN = "keychain:";
// A tiny stored price is shown with an exponent, and must read back.
const AMOUNT = String.raw`\s*(\d*\.?\d+(?:e[+-]\d+)?)\s*`;
const PRICE = new RegExp(String.raw`^(.+?)\s*=${AMOUNT},${AMOUNT}(?:,${AMOUNT})?$`);

type Setting = Exclude<keyof Provider, "id" | "protocol">;

function secretFrom(text: string): Provider["secret"] {
  if (text.startsWith(KEYCHAIN)) return { keychain: text.slice(KEYCHAIN.length).trim() };
  return text.startsWith("/") ? { file: text } : { env: text };
}

function pricesFrom(text: string): Provider["prices"] {
  return Object.fromEntries(
    linesOf(text).map((line) => {
      const [, model, input, output, cached] = PRICE.exec(line) ?? [];
      if (!model) throw new Error(t("provider.badPrice", { line }));
      return [model, { input: Number(input), output: Number(output), cached: cached ? Number(cached) : undefined }];
    }),
  );
}

/** An empty field is left out, so that a preset can fill it. */
function settingsFrom(values: Record<Setting, string>): Partial<Provider> {
  const given = Object.entries(values).map(([name, text]) => [name, text.trim() || undefined]);
  const { secret, prices, concurrency, maxOutputTokens, ...texts }: Partial<typeof values> = Object.fromEntries(given);
  const count = (text?: string): number | undefined => (text ? Number(text) : undefined);
  return {
    ...texts,
    secret: secret ? secretFrom(secret) : undefined,
    prices: prices ? pricesFrom(prices) : undefined,
    concurrency: count(concurrency),
    maxOutputTokens: count(maxOutputTokens),
  };
}

function settingFields({ secret, prices = {}, ...plain }: Partial<Provider> = {}): FormField<Setting>[] {
  const initial = {
    ...plain,
    secret: secret && ("keychain" in secret ? KEYCHAIN + secret.keychain : Object.values(secret).join()),
    prices: Object.entries(prices)
      .map(
        ([model, { input, output, cached }]) =>
          `${model}=${input},${output}${cached === undefined ? "" : `,${cached}`}`,
      )
      .join("\n"),
  };
  const fields: FormField<Setting>[] = [
    { name: "baseUrl", label: t("provider.url") },
    { name: "secret", label: t("provider.key"), placeholder: "OPENAI_API_KEY", secret: true },
    { name: "model", label: t("provider.model") },
    { name: "caFile", label: t("provider.ca") },
    { name: "prices", label: t("provider.prices"), placeholder: "qwen3=0.2,0.6", lines: 2, folded: true },
    { name: "fallback", label: t("provider.fallback"), placeholder: "ollama/qwen3", folded: true },
    { name: "concurrency", label: t("provider.concurrency"), numeric: "whole", folded: true },
    { name: "maxOutputTokens", label: t("provider.maxOutput"), numeric: "whole", folded: true },
    { name: "proxy", label: t("provider.proxy"), folded: true, secret: true },
    { name: "authUrl", label: t("provider.authUrl"), folded: true },
    { name: "scope", label: t("provider.scope"), folded: true },
  ];
  return fields.map((field) => ({ ...field, optional: true, initial: initial[field.name]?.toString() }));
}

export function AddProvider({ presets }: { presets: string[] }) {
  async function submit({ id, kind, ...values }: Record<"id" | "kind" | Setting, string>) {
    const protocol = PROTOCOLS.find((name) => kind === `protocol ${name}`);
    await call("POST /api/providers", {
      onlyNew: true,
      body: { ...settingsFrom(values), id: id.trim(), ...(protocol ? { protocol } : { preset: kind }) },
    });
  }
  const kinds = [
    ...presets.map((name): Choice<string> => [name, name]),
    ...PROTOCOLS.map((name): Choice<string> => [`protocol ${name}`, t("provider.other", { protocol: name })]),
  ];
  return (
    <FormButton
      title={t("provider.add")}
      action={t("add")}
      fields={[
        { name: "id", label: t("name"), placeholder: "work" },
        { name: "kind", label: t("provider"), choices: kinds },
        ...settingFields(),
      ]}
      submit={submit}
      refreshes={["GET /api/providers"]}
    />
  );
}

export function EditProvider({ provider, onClose }: { provider: Provider; onClose(): void }) {
  const { id } = provider;
  const fields = settingFields(provider);

  function submit(values: Record<Setting, string>): Promise<Provider> {
    const settings = settingsFrom(values);
    const changed = fields.filter(({ name, initial = "" }) => values[name] !== initial);
    const body = Object.fromEntries(changed.map(({ name }) => [name, settings[name] ?? null]));
    return call("PATCH /api/providers/{id}", { id, body });
  }

  return (
    <FormDialog
      title={id}
      action={t("save")}
      fields={fields.map((field) =>
        field.name === "baseUrl" ? { ...field, label: t("provider.address"), optional: false } : field,
      )}
      submit={submit}
      refreshes={["GET /api/providers"]}
      onClose={onClose}
    />
  );
}
