import { useParams, useRouter } from "@tanstack/react-router";
import { ArrowRightIcon, CheckIcon, CopyIcon } from "lucide-react";
import { type MouseEvent, useState } from "react";
import { type Place, withoutCommands } from "../../i18n/service/places.ts";
import { said, t, tOr } from "../lib/preferences.ts";

const COMMAND = /^(giga|git|gh|npm|sudo|openssl|claude|codex|opencode) \S/;
const SETTINGS_FILE = ".giga/config.toml";

function Command({ text }: { text: string }) {
  const [isCopied, setCopied] = useState(false);
  const Icon = isCopied ? CheckIcon : CopyIcon;
  return (
    <button
      type="button"
      title={t("command.copy")}
      className="inline rounded bg-wash px-1 text-left font-mono text-xs text-ink"
      onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(true))}
    >
      {text} <Icon size={11} className="inline" />
    </button>
  );
}

function PlaceLink({ place: { label, href, id } }: { place: Place }) {
  const router = useRouter();
  const here = useParams({ strict: false }).id;
  const session = id ?? (here?.startsWith("auto_") ? undefined : here);
  const isInSession = href.startsWith("?");
  // The session's own page has the buttons for such a command.
  const isHere = href === "?" && location.pathname.startsWith("/sessions/") && (!id?.startsWith("ses_") || id === here);
  if (isInSession && (!session || isHere)) return null;
  const address = isInSession ? `/sessions/${session}${href}` : href;

  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    router.history.push(address);
  }

  return (
    <a
      href={address}
      onClick={open}
      className="ml-2 inline-flex items-center gap-0.5 font-medium text-accent underline first:ml-0"
    >
      {tOr(label, "")} <ArrowRightIcon size={12} />
    </a>
  );
}

/** The service's advice, for a browser: a link where the Cockpit can do it, and a command to copy where it cannot. */
export function Remedy({ text: given }: { text: string }) {
  const { text, places } = withoutCommands(said(given));
  const namesSettings = text.includes(SETTINGS_FILE) && places.length === 0;
  const offered: Place[] = namesSettings ? [{ label: "project", href: "/settings?section=project" }] : places;
  return (
    <>
      {text && (
        <span>
          {text
            .replace(/`\.$/, "`")
            .split("`")
            .map((part, index) => {
              if (index % 2 === 0) return part;
              if (COMMAND.test(part)) return <Command key={index} text={part} />;
              return (
                <code key={index} className="font-mono text-xs">
                  {part}
                </code>
              );
            })}
        </span>
      )}
      {offered.map((place) => (
        <PlaceLink key={place.href + place.id} place={place} />
      ))}
    </>
  );
}
