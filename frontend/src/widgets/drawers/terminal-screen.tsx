import { FitAddon } from "@xterm/addon-fit";
import { Terminal as Screen } from "@xterm/xterm";
import { useEffect, useRef } from "react";
import { call } from "../../shared/api/client.ts";
import { refresh } from "../../shared/api/queries.ts";
import { withAdoptedSheets } from "./allowed-styles.ts";
import "@xterm/xterm/css/xterm.css";

const RETRY_MS = 1000;

function mount(element: HTMLElement, id: string): () => void {
  const screen = new Screen({
    fontSize: 13,
    fontFamily: getComputedStyle(element).fontFamily,
    scrollback: 5000,
    theme: { background: "#111113" },
  });
  const fit = new FitAddon();
  let socket: WebSocket | undefined;
  let mounted = true;
  let replaying = true;
  const send = (message: object): void =>
    void (socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)));
  const resize = (): void => send({ cols: screen.cols, rows: Math.max(2, screen.rows) });

  async function connect(): Promise<void> {
    const ticket = await call("POST /api/terminals/{id}/tickets", { id }).catch(() => refresh("GET /api/terminals"));
    if (!ticket || !mounted) return;
    socket = new WebSocket(location.origin.replace("http", "ws") + ticket.path);
    socket.binaryType = "arraybuffer";
    replaying = true;
    screen.reset();
    socket.onopen = resize;
    socket.onmessage = ({ data }) =>
      screen.write(new Uint8Array(data), () => {
        replaying = false;
      });
    socket.onclose = ({ code }) => {
      refresh("GET /api/terminals");
      if (mounted && code !== 1000) setTimeout(connect, RETRY_MS);
    };
  }

  screen.loadAddon(fit);
  const release = withAdoptedSheets(() => screen.open(element));
  // The scrollback holds the program's old questions to the terminal, which must not be answered again.
  screen.onData((input) => (replaying && input.startsWith("\x1b")) || send({ input }));
  screen.onResize(resize);
  screen.focus();
  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(element);
  void connect();
  return () => {
    mounted = false;
    observer.disconnect();
    socket?.close();
    screen.dispose();
    release();
  };
}

export function TerminalScreen({ id }: { id: string }) {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => (holder.current ? mount(holder.current, id) : undefined), [id]);
  return (
    <div className="min-h-0 flex-1 bg-[#111113] p-2">
      <div ref={holder} className="h-full overflow-hidden font-mono" />
    </div>
  );
}
