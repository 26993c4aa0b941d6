// What the commands print for a person. Text from an agent or a caller passes through here, so it cannot drive the terminal.
import { styleText } from "node:util";
import { escapeControls, escapeJsonControls } from "@longhaul/infra";

type Style = Parameters<typeof styleText>[0];

export function oneLine(text: string): string {
  return escapeControls(text.replace(/\s+/g, " "));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function styled(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text, { stream }) : text;
}

export function printLines(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}

/** Indented at a terminal, and otherwise on one line, so that several in a row are JSON Lines. */
export function printJson(value: unknown): void {
  printLines([escapeJsonControls(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined))]);
}

/** Prints a note or an error. Standard output is only for the command's result. */
export function printNote(text: string): void {
  process.stderr.write(`${escapeControls(text)}\n`);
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
  if (rows.length === 0) printNote(ifEmpty);
  else printLines(columns([header, ...rows]).map((line, at) => (at === 0 ? styled("bold", line) : line)));
}
