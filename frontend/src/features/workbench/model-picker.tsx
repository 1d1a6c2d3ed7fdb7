import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { type Choice, Picker } from "../../shared/ui/controls.tsx";
import { type Picks, useWorkbench } from "./use-picks.ts";

interface Props {
  effective: {
    agent: string | undefined;
    provider: string | null | undefined;
    model: string | null | undefined;
    account: string | null | undefined;
  };
  onPick(picks: Picks): void;
}

/** Whose model the agent runs on, and which. Providers and accounts appear once there are any. */
export function ModelPicker({ effective: { agent, provider, model, account }, onPick }: Props) {
  const offer = useWorkbench(agent);
  const providers = useApi("GET /api/providers").data?.items ?? [];
  const listed =
    useApi("POST /api/providers/{id}/models", { id: provider ?? "", body: {} }, { enabled: Boolean(provider) }).data
      ?.items ?? [];
  const models = provider
    ? listed.map((id): Choice<string> => [id, id])
    : (offer?.models ?? []).map(({ id, name }): Choice<string> => [id, name]);
  const sources = [
    ...(offer?.accounts ?? []).map((name): Choice<string> => [`account/${name}`, `${t("account")}: ${name}`]),
    ...providers.map(({ id }): Choice<string> => [`provider/${id}`, id]),
  ];
  const login = account ? `account/${account}` : "";
  function pickSource(source: string): void {
    const [kind, name = null] = source.split("/");
    onPick({ provider: kind === "provider" ? name : null, account: kind === "account" ? name : null, model: null });
  }
  return (
    <>
      {sources.length > 0 && (
        <Picker
          quiet
          label={t("provider")}
          value={provider ? `provider/${provider}` : login}
          choices={[["", t("account.own")], ...sources]}
          onChange={pickSource}
        />
      )}
      {(model || models.length > 0) && (
        <Picker
          quiet
          label={t("model")}
          value={model ?? ""}
          choices={[["", t("model.default")], ...models]}
          onChange={(id) => onPick({ model: id || null, effort: null })}
        />
      )}
    </>
  );
}
