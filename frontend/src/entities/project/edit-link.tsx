import { Link } from "@tanstack/react-router";
import { PencilIcon } from "lucide-react";
import { cx } from "../../shared/lib/format.ts";
import { buttonClass } from "../../shared/ui/controls.tsx";

export const SETTINGS_FILE = ".giga/config.toml";

interface Props {
  project: string;
  path?: string;
  label: string;
  iconOnly?: boolean;
}

/** Opens one of the project's files under `.giga/` in the editor, by default its settings. */
export function EditLink({ project, path = SETTINGS_FILE, label, iconOnly }: Props) {
  return (
    <Link
      to="/edit"
      search={{ project, path }}
      aria-label={label}
      title={label}
      className={cx(buttonClass(iconOnly ? "quiet" : "plain"), iconOnly && "aspect-square px-0!")}
    >
      <PencilIcon size={14} />
      {!iconOnly && label}
    </Link>
  );
}
