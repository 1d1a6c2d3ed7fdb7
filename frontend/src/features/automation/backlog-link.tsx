import { Link } from "@tanstack/react-router";
import type { AutomationView } from "../../../../src/automation/api.ts";
import { chooseProject } from "../../entities/project/picker.tsx";
import { t } from "../../shared/lib/preferences.ts";
import { buttonClass } from "../../shared/ui/controls.tsx";

export function BacklogLink({ view: { project } }: { view: AutomationView }) {
  return (
    <Link
      to="/tasks"
      search={{ section: "report" }}
      className={buttonClass("accent")}
      onClick={() => chooseProject(project)}
    >
      {t("tasks.report")}
    </Link>
  );
}
