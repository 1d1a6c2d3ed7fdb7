export { createSkills, type Skills } from "./library.ts";
export { Skill } from "./manifest.ts";
export const loadCatalogProxy = () => import("./catalog-proxy/server.ts");
export { readSkillIndex } from "./catalog-proxy/client.ts";
