// What the commands print for a person. Text from an agent or a caller passes through here, so it cannot drive the terminal.
import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

/** Shows control characters, and those that reorder text, as escapes. Tabs and line breaks stay. */
export function harmless(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(
      /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
    );
}

export function oneLine(text: string): string {
  return harmless(text.replace(/\s+/g, " "));
}

export function styled(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text, { stream }) : text;
}

export function printLines(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}

/** Indented at a terminal, and otherwise on one line, so that several in a row are JSON Lines. */
export function printJson(value: unknown): void {
  printLines([process.stdout.isTTY ? harmless(JSON.stringify(value, null, 2)) : JSON.stringify(value)]);
}

/** For what is not the command's result. */
export function tell(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** Lines up columns. The last one is left as long as it is. */
export function columns(rows: (string | number)[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell))));
  const widths = (cells[0] ?? []).map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  return cells.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** A table, or else `ifEmpty` on standard error, so that a script reads no row. */
export function printTable(header: string[], rows: (string | number)[][], ifEmpty: string): void {
  if (rows.length === 0) tell(ifEmpty);
  else printLines(columns([header, ...rows]).map((line, at) => (at === 0 ? styled("bold", line) : line)));
}
