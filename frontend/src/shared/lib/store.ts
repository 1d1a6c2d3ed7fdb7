import { useSyncExternalStore } from "react";
import { holdsKey } from "./secrets.ts";

export interface Store<T> {
  get(): T;
  set(value: T): void;
  subscribe(listener: () => void): () => void;
}

export function createStore<T>(initial: T): Store<T> {
  const listeners = new Set<() => void>();
  let value = initial;
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}

const saved = new Map<string, Store<unknown>>();

/** A value that survives a reload, as it last was without a key in it. Everyone who names the key shares one store. */
export function savedStore<T>(key: string, initial: T): Store<T> {
  const known = saved.get(key);
  if (known) return known as Store<T>;
  const name = `gigaloom.${key}`;
  const store = createStore<T>(JSON.parse(localStorage.getItem(name) ?? "null") ?? initial);
  store.subscribe(() => {
    const text = JSON.stringify(store.get());
    if (text === JSON.stringify(initial)) localStorage.removeItem(name);
    // The browser writes this to disk. An escaped line break would join a key to the letter before it.
    else if (!holdsKey(text.replaceAll(/\\[nrt]/g, " "))) localStorage.setItem(name, text);
  });
  saved.set(key, store);
  return store;
}

export function useSaved<T>(key: string, initial: T): [T, (value: T) => void] {
  const store = savedStore(key, initial);
  return [useStore(store), store.set];
}
