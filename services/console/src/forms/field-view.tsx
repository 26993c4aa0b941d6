import type { Json } from "@longhaul/protocol";
import type { ReactNode } from "react";
import type { Field } from "./fields.ts";

const INPUT_TYPES = new Map<Json | undefined, string>([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
]);
const HINTS: Partial<Record<Field["kind"], string>> = { lines: "one on each line", json: "as JSON" };

const numberIn = (value: Json | undefined): number | undefined => (typeof value === "number" ? value : undefined);

function wordsFor(option: Json): string {
  if (typeof option === "boolean") return option ? "Yes" : "No";
  return typeof option === "string" ? option : JSON.stringify(option);
}

/** The inputs of a field. They keep their own state, and `readField` gets it from the form. */
export function FieldView({ field, nested }: { field: Field; nested?: boolean }): ReactNode {
  const { name, label, required, schema } = field;
  const help = typeof schema.description === "string" && <small>{schema.description}</small>;

  if (field.kind === "group" || field.kind === "choices") {
    const inner =
      field.kind === "group"
        ? field.fields.map(([key, one]) => <FieldView key={key} field={one} nested />)
        : field.options.map((option, index) => (
            <label key={JSON.stringify(option)} className="check">
              <input
                type="checkbox"
                name={name}
                value={index}
                defaultChecked={Array.isArray(schema.default) && schema.default.includes(option)}
              />
              {wordsFor(option)}
            </label>
          ));
    if (field.kind === "group" && !nested) return <div className="fields">{inner}</div>;
    return (
      <fieldset className={field.kind}>
        <legend>{label}</legend>
        {help}
        {inner}
      </fieldset>
    );
  }
  if (field.kind === "checkbox") {
    return (
      <label className="check">
        <input type="checkbox" name={name} defaultChecked={schema.default === true} />
        {label} {help}
      </label>
    );
  }
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: `Input` is the control
    <label className="field">
      <span>
        {label} <small>{[HINTS[field.kind], !required && "optional"].filter(Boolean).join(", ")}</small>
      </span>
      <Input field={field} />
      {help}
    </label>
  );
}

function Input({ field }: { field: Field }): ReactNode {
  const { name, required, schema } = field;
  const given = schema.default ?? schema.const;
  const common = { name, required, defaultValue: given === undefined || given === null ? "" : wordsFor(given) };
  switch (field.kind) {
    case "choice": {
      const chosen = field.options.indexOf(given ?? null);
      return (
        <select {...common} defaultValue={chosen < 0 ? "" : chosen}>
          <option value="">Choose…</option>
          {field.options.map((option, index) => (
            <option key={JSON.stringify(option)} value={index}>
              {wordsFor(option)}
            </option>
          ))}
        </select>
      );
    }
    case "number": {
      const step = schema.type === "integer" ? 1 : "any";
      return (
        <input {...common} type="number" step={step} min={numberIn(schema.minimum)} max={numberIn(schema.maximum)} />
      );
    }
    case "lines":
      return <textarea {...common} rows={2} defaultValue={Array.isArray(given) ? given.join("\n") : ""} />;
    case "json":
      return (
        <textarea
          {...common}
          rows={3}
          className="mono"
          spellCheck={false}
          defaultValue={JSON.stringify(given, null, 2)}
        />
      );
    default: {
      const type = INPUT_TYPES.get(schema.format);
      return type ? <input {...common} type={type} /> : <textarea {...common} rows={1} />;
    }
  }
}
