export function download(href: string, name: string): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
