/** Without a browser, the link that the command printed is the answer. */
export async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  (await open(url).catch(() => undefined))?.on("error", () => {});
}
