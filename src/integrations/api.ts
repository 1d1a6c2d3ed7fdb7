export {
  CatalogEntry,
  CatalogSource,
  ChangePlan,
  ChangeRequest,
  Confirmation,
  Installation,
  SourceStatus,
} from "./models.ts";
export { openIntegrations } from "./opening.ts";
export type { Integrations } from "./service.ts";
