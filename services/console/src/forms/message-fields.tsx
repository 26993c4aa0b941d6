import type { JsonObject, Part } from "@longhaul/protocol";
import type { KeyboardEvent, ReactNode } from "react";
import { FieldView } from "./field-view.tsx";
import { fieldOf, readField } from "./fields.ts";

// What a message to an agent is made from: the fields of a schema if there is one, and otherwise text.

export function MessageFields({ schema, label }: { schema: JsonObject | undefined; label: string }): ReactNode {
  return <FieldView field={fieldOf(schema ?? { type: "string" }, label)} />;
}

export function readMessage(schema: JsonObject | undefined, label: string, form: FormData): Part {
  const value = readField(fieldOf(schema ?? { type: "string" }, label), form);
  return schema ? { data: value ?? null } : { text: String(value ?? "") };
}

/** Enter alone makes a new line. */
export function sendOnControlEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
}
