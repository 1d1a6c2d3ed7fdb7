import * as z from "zod";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { changeSetting, findSetting, listSettings, Setting, SettingValue } from "../../projects/api.ts";
import { route } from "./route.ts";

export const settingsRoutes = {
  "GET /api/settings": route({
    summary: "The user's settings, with their defaults",
    reply: pageOf(Setting),
    handle: (_, { folder }) => wholePage(listSettings(folder.config)),
  }),
  "GET /api/settings/{id}": route({
    summary: "One setting, by its key",
    reply: Setting,
    handle: ({ id }, { folder }) => findSetting(folder.config, id),
  }),
  "PUT /api/settings/{id}": route({
    summary: "Change one setting in config.toml, leaving the rest of the file as it is",
    body: z.strictObject({ value: SettingValue.describe("Null goes back to the default") }),
    reply: Setting,
    handle({ id, body: { value } }, { folder, harnesses }) {
      if (id === "agent" && value !== null && value !== "auto") harnesses.get(String(value).trim());
      return changeSetting(folder.config, id, value);
    },
  }),
};
