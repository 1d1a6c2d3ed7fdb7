import { useEffect } from "react";
import type { Rendered, render } from "../../../../src/core/messages/render.ts";
import type { Message } from "../../../../src/core/messages/say.ts";
import { language } from "./preferences.ts";
import { createStore, useStore } from "./store.ts";

export type { Message };

const renderer = createStore<typeof render | undefined>(undefined);

const asStored = ({ message = "", remedy }: Partial<Message>): Rendered => ({ message, remedy, actions: [] });

async function loadCatalog(): Promise<void> {
  const loaded = await import("../../../../src/core/messages/render.ts").catch(() => undefined);
  renderer.set(loaded?.render ?? asStored);
}

/** The catalog is large, so it is fetched only once it is wanted. Tells whether it is here. */
export function useCatalog(isWanted: boolean): boolean {
  const isLoaded = useStore(renderer) !== undefined;
  useEffect(() => {
    if (isWanted && !isLoaded) void loadCatalog();
  }, [isWanted, isLoaded]);
  return isLoaded;
}

/** As it was stored, until the catalog is here. */
export function wordsOf(source: Message): Rendered {
  try {
    if (!source.id) return asStored(source);
    return (renderer.get() ?? asStored)(source, language.get());
  } catch {
    // Another version stored it, under an id or with parameters that this one does not have.
    return asStored(source);
  }
}

/**
 * The service's message in the reader's language. A string is somebody's own words, or what an earlier release stored.
 * For Russian, the app waits for the catalog before it shows anything.
 */
export function said(source: Message | string): string {
  return typeof source === "string" ? source : wordsOf(source).message;
}

/** With the remedy and the actions, for which English needs the catalog too: the stored remedy is for a terminal. */
export function useWords(source: Message | null | undefined): Rendered {
  const isWaiting = !useCatalog(source?.id !== undefined) && source?.id !== undefined;
  return isWaiting ? asStored({ message: source.message }) : wordsOf(source ?? { message: "" });
}
