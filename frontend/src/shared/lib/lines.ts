/** The entries of a field that takes one on each line: trimmed, without the blank ones. */
export const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);
