import { useParams, useRouter } from "@tanstack/react-router";
import { ArrowRightIcon, CheckIcon, CopyIcon } from "lucide-react";
import { type MouseEvent, useState } from "react";
import type { Offer } from "../../../../src/core/messages/render.ts";
import { PLACES } from "../lib/places.ts";
import { t, tOr } from "../lib/preferences.ts";
import { type Message, useWords } from "../lib/said.ts";

const COMMAND = /^(giga|git|gh|npm|sudo|openssl|claude|codex|opencode) \S/;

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

function PlaceLink({ action, id }: Offer) {
  const { label, href } = PLACES[action];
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
export function Remedy({ text, actions = [] }: { text: string | undefined; actions?: Offer[] }) {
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
      {actions.map((offer) => (
        <PlaceLink key={offer.action + offer.id} {...offer} />
      ))}
    </>
  );
}

/** One part of a message, followed by the message's links. */
export function Advice({ of, part }: { of: Message; part: "message" | "remedy" }) {
  const words = useWords(of);
  return <Remedy text={words[part]} actions={words.actions} />;
}
