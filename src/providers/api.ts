export { NewProvider, PRESETS, Provider, ProviderChanges, Slug } from "./profiles.ts";
export type { Providers } from "./service.ts";
export { createProviders, GatewayInfo } from "./service.ts";
