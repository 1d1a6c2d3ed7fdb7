export { NewProvider, PRESETS, Provider, Slug } from "./profiles.ts";
export type { Providers } from "./service.ts";
export { createProviders, GatewayInfo } from "./service.ts";
