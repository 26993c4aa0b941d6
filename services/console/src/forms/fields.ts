import type { Json, JsonObject } from "@longhaul/protocol";

// A JSON Schema as the fields of a form. What has no field of its own is typed as JSON. The gateway does the checking.

export type Field = {
  /** Its name in the form. */
  name: string;
  label: string;
  /** The form cannot be sent while it is blank. */
  required: boolean;
  /** What it gives when it is blank. */
  blank: Json | undefined;
  schema: JsonObject;
} & (
  | { kind: "text" | "number" | "checkbox" | "json" }
  | { kind: "lines"; numbers: boolean }
  | { kind: "choice" | "choices"; options: Json[] }
  | { kind: "group"; fields: [key: string, field: Field][] }
);

export function asObject(value: Json | undefined): JsonObject | undefined {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
}

const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const isNumeric = (type: Json | undefined): boolean => type === "number" || type === "integer";

/** `orderId` and `order_id` as "Order id". */
function labelOf(key: string): string {
  const words = key.replace(/(?<=\p{Ll})(?=\p{Lu})|[_-]/gu, " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function optionsOf(schema: JsonObject): Json[] | undefined {
  if (schema.const !== undefined) return [schema.const];
  const literals = asList(schema.anyOf).map((branch) => asObject(branch)?.const);
  if (literals.length > 0 && literals.every((literal) => literal !== undefined)) return literals;
  return Array.isArray(schema.enum) ? schema.enum : undefined;
}

export function fieldOf(given: JsonObject, label: string, wanted = true, name = "value"): Field {
  const all = Array.isArray(given.type) ? given.type.map((type) => ({ type })) : asList(given.anyOf);
  const branches = all.filter((branch) => asObject(branch)?.type !== "null");
  const nullable = branches.length === 1 && all.length === 2;
  const schema = nullable ? { ...given, anyOf: null, ...asObject(branches[0]) } : given;
  const required = wanted && !nullable;
  const blank = wanted && nullable ? null : undefined;
  const base = { name, label: typeof schema.title === "string" ? schema.title : label, required, blank, schema };
  const list = { ...base, required: false, blank: required ? [] : blank };

  const options = optionsOf(schema);
  if (options) return { ...base, kind: "choice", options };
  if (schema.type === "string") return { ...base, kind: "text" };
  if (isNumeric(schema.type)) return { ...base, kind: "number" };
  // A checkbox cannot be left unanswered.
  if (schema.type === "boolean")
    return required ? { ...base, kind: "checkbox" } : { ...base, kind: "choice", options: [true, false] };

  const item = schema.type === "array" && asObject(schema.items);
  const itemOptions = item && optionsOf(item);
  if (itemOptions) return { ...list, kind: "choices", options: itemOptions };
  if (item && (item.type === "string" || isNumeric(item.type)))
    return { ...list, kind: "lines", numbers: isNumeric(item.type) };

  const properties = asObject(schema.properties);
  if (!properties) return { ...base, kind: "json" };
  const fields = Object.entries(properties).map(([key, property], index): [string, Field] => [
    key,
    fieldOf(
      asObject(property) ?? {},
      labelOf(key),
      required && asList(schema.required).includes(key),
      `${name}.${index}`,
    ),
  ]);
  return { ...base, blank: required ? {} : blank, kind: "group", fields };
}

/** What was filled in. Throws, naming the field, if that cannot be read. */
export function readField(field: Field, form: FormData): Json | undefined {
  if (field.kind === "checkbox") return form.has(field.name);
  if (field.kind === "group") {
    const entries = field.fields.flatMap(([key, inner]): [string, Json][] => {
      const value = readField(inner, form);
      return value === undefined ? [] : [[key, value]];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : field.blank;
  }
  const texts = form.getAll(field.name).map(String);
  const [text = ""] = texts;
  if (text.trim() === "") return field.blank;
  switch (field.kind) {
    case "text":
      return text;
    case "number":
      return readNumber(field, text);
    case "choice":
      return field.options[Number(text)];
    case "choices":
      return field.options.filter((_, index) => texts.includes(String(index)));
    case "lines": {
      const lines = text.split("\n").flatMap((line) => line.trim() || []);
      return field.numbers ? lines.map((line) => readNumber(field, line)) : lines;
    }
    case "json":
      try {
        return JSON.parse(text);
      } catch (error) {
        throw new Error(`${field.label} is not JSON. ${error instanceof Error ? error.message : ""}`);
      }
  }
}

function readNumber({ label }: Field, text: string): number {
  if (Number.isFinite(Number(text))) return Number(text);
  throw new Error(`${label} takes numbers, and ${JSON.stringify(text)} is not one.`);
}
