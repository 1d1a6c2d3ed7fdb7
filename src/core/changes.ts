import { EventEmitter } from "node:events";

/** Tells any number of listeners that something has changed. */
export function createChanges<What = void>() {
  const emitter = new EventEmitter().setMaxListeners(0);
  return {
    tell: (what: What): void => void emitter.emit("change", what),
    /** Gives the way to stop. */
    watch(listener: (what: What) => void): () => void {
      emitter.on("change", listener);
      return () => void emitter.off("change", listener);
    },
  };
}
