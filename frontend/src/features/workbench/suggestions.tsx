import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useWorkbench } from "./use-picks.ts";

const MAX_SUGGESTIONS = 8;

export interface Suggestion {
  text: string;
  detail?: string;
}

/** Completes the word before the caret: the agent's commands after a leading `/`, and files after `@`. */
export function useSuggestions(
  typed: string,
  agent: string | undefined,
  place: { cwd: string; sessionId?: string | undefined },
) {
  const word = /^\/\S*$|(?<=^|\s)@\S*$/.exec(typed)?.[0] ?? "";
  const commands = useWorkbench(agent)?.commands ?? [];
  const files = useApi(
    "GET /api/files",
    { query: { ...place, q: word.slice(1), limit: MAX_SUGGESTIONS } },
    { enabled: word.startsWith("@") && place.cwd !== "", keep: true },
  );
  const found: Suggestion[] = word.startsWith("/")
    ? commands
        .filter(({ name }) => name.includes(word.slice(1)))
        .map(({ name, description }) => ({ text: `/${name}`, detail: description }))
    : (files.data?.items ?? []).map((path) => ({ text: /\s/.test(path) ? `@"${path}"` : `@${path}` }));
  return { word, suggestions: word ? found.slice(0, MAX_SUGGESTIONS) : [] };
}

export function SuggestionList({
  suggestions,
  active,
  onPick,
}: {
  suggestions: Suggestion[];
  active: number;
  onPick(suggestion: Suggestion): void;
}) {
  return (
    <div
      id="suggestions"
      role="listbox"
      aria-label={t("suggestions")}
      className="card absolute inset-x-0 bottom-full z-20 mb-1 p-1 text-sm shadow-lg"
    >
      {suggestions.map((suggestion, index) => (
        <div
          key={suggestion.text}
          id={`suggestion-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          className="flex cursor-default gap-3 rounded px-2 py-1.5 hover:bg-wash aria-selected:bg-wash"
          onMouseDown={(event) => {
            event.preventDefault();
            onPick(suggestion);
          }}
        >
          <span className="max-w-full shrink-0 truncate">{suggestion.text}</span>
          <span className="truncate text-muted">{suggestion.detail}</span>
        </div>
      ))}
    </div>
  );
}
