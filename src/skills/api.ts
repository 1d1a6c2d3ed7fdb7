export { createSkills, type Skills } from "./library.ts";
export { Skill } from "./manifest.ts";
