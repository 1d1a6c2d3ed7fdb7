import type { Setting } from "../../../../src/projects/api.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { t, tOr } from "../../shared/lib/preferences.ts";
import { type Choice, isPlainEnter, Picker } from "../../shared/ui/controls.tsx";
import { Item, List } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";

function SettingRow({ setting: { key, value, type, choices, description, default: fallback } }: { setting: Setting }) {
  const agents = useAgents().map(({ id, name }): Choice<string> => [id, name]);
  const change = useAction(
    (text: string) => call("PUT /api/settings/{id}", { id: key, body: { value: text === "" ? null : text } }),
    { refreshes: ["GET /api/settings"] },
  );
  const label = tOr(`setting.${key}`, description);
  const shown = String(value ?? "");
  const named = choices?.map((choice): Choice<string> => [choice, tOr(`profile.${choice}`, choice)]);
  const yesOrNo: Choice<string>[] = [
    ["true", t("yes")],
    ["false", t("no")],
  ];
  const ofType = type === "boolean" ? yesOrNo : named;
  const options = key === "agent" ? agents : ofType;
  return (
    <Item title={<span className="font-normal">{label}</span>}>
      {options ? (
        <Picker label={label} value={shown} choices={[["", t("default")], ...options]} onChange={change.mutate} />
      ) : (
        <input
          key={shown}
          className="field w-40! tabular-nums"
          aria-label={label}
          defaultValue={shown}
          placeholder={String(fallback ?? t("setting.unset"))}
          onBlur={({ target }) => target.value !== shown && change.mutate(target.value)}
          onKeyDown={(event) => isPlainEnter(event) && event.currentTarget.blur()}
        />
      )}
    </Item>
  );
}

/** The settings of one table of config.toml. The empty name is its top level. */
export function SettingList({ table }: { table: string }) {
  const query = useApi("GET /api/settings");
  return (
    <Loaded query={query}>
      {({ items }) => (
        <List>
          {items
            .filter(({ key }) => key.split(".").slice(0, -1).join(".") === table)
            .map((setting) => (
              <SettingRow key={setting.key} setting={setting} />
            ))}
        </List>
      )}
    </Loaded>
  );
}
