import { useApi } from "../../shared/api/queries.ts";
import { chosenProject } from "../../shared/lib/preferences.ts";
import { useStore } from "../../shared/lib/store.ts";

/** The projects that have sessions, and the chosen one, which may have none yet. */
export function useProjects(): string[] {
  const known = useApi("GET /api/projects").data?.items.map(({ root }) => root) ?? [];
  return [...new Set([useStore(chosenProject), ...known].filter(Boolean))];
}

/** As much of the path's end as tells it from the others. */
export function nameAmong(roots: readonly string[], root: string): string {
  const parts = root.split("/");
  for (let count = 1; count < parts.length; count++) {
    const name = parts.slice(-count).join("/");
    if (!roots.some((other) => other !== root && other.endsWith(`/${name}`))) return name || root;
  }
  return root;
}

export function useProjectName(): (root: string) => string {
  const roots = useProjects();
  return (root) => nameAmong(roots, root);
}
