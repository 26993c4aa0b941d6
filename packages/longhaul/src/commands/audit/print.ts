export function print(asJson: boolean | undefined, facts: object, lines: string[]): void {
  process.stdout.write(`${asJson ? JSON.stringify(facts, null, 2) : lines.join("\n")}\n`);
}

export function countOf(records: number): string {
  return `${records.toLocaleString("en")} ${records === 1 ? "record" : "records"}`;
}

/** For a `catch`: says what to do about a file that is in the way. */
export function explainExisting(error: unknown): never {
  const exists = error instanceof Error && "code" in error && error.code === "EEXIST" && "path" in error;
  throw exists ? new Error(`${error.path} exists, and is left as it is. Choose another name.`) : error;
}
