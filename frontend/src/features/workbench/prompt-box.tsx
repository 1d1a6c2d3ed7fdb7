import { type ClipboardEvent, type KeyboardEvent, useEffect, useRef, useState } from "react";
import { hasLostField } from "../../shared/commands/slips.ts";
import { useCommands } from "../../shared/commands/table.ts";
import { useMedia } from "../../shared/hooks/use-media.ts";
import { t } from "../../shared/lib/preferences.ts";
import { isPlainEnter } from "../../shared/ui/controls.tsx";
import { type Suggestion, SuggestionList, useSuggestions } from "./suggestions.tsx";

interface Props {
  value: string;
  placeholder: string;
  agent: string | undefined;
  place: { cwd: string; sessionId?: string | undefined };
  onChange(value: string): void;
  /** `now` is Mod+Enter. */
  onEnter(now: boolean): void;
  onPaste?(event: ClipboardEvent): void;
}

export function PromptBox({ value, placeholder, agent, place, onChange, onEnter, onPaste }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const [position, setPosition] = useState(0);
  const { word, suggestions } = useSuggestions(value.slice(0, caret), agent, place);
  const active = suggestions.length > 0 ? position % suggestions.length : 0;
  useCommands([{ label: t("composer.focus"), keys: "C", run: () => box.current?.focus() }]);
  // A phone's keyboard has no Shift+Enter, so there Enter makes a new line and the button sends.
  const isPhone = useMedia("(pointer: coarse), (max-width: 480px)");
  useEffect(() => {
    if (hasLostField()) box.current?.focus();
  }, []);

  function pick({ text }: Suggestion): void {
    box.current?.setRangeText(`${text} `, caret - word.length, caret, "end");
    onChange(box.current?.value ?? value);
    setCaret(0);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const mod = event.metaKey || event.ctrlKey;
    const suggestion = suggestions[active];
    const step = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[event.key];
    if (suggestion && step !== undefined) setPosition(active + step);
    else if (suggestion && event.key === "Escape") setCaret(0);
    else if (suggestion && suggestion.text !== word && (event.key === "Tab" || isPlainEnter(event))) pick(suggestion);
    else if (event.key === "Escape") box.current?.blur();
    else if (isPlainEnter(event) && (mod || !isPhone)) onEnter(mod);
    else return;
    event.preventDefault();
  }

  return (
    <>
      {suggestions.length > 0 && <SuggestionList suggestions={suggestions} active={active} onPick={pick} />}
      <textarea
        ref={box}
        data-composer
        aria-label={t("composer.label")}
        aria-controls={suggestions.length > 0 ? "suggestions" : undefined}
        aria-activedescendant={suggestions.length > 0 ? `suggestion-${active}` : undefined}
        placeholder={placeholder}
        value={value}
        className="field-sizing-content block max-h-[40vh] min-h-16 w-full resize-none px-3.5 pt-3 outline-none"
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        onChange={({ target }) => {
          onChange(target.value);
          setCaret(target.selectionStart);
          setPosition(0);
        }}
      />
    </>
  );
}
