/**
 * The same as `{ ...whole, ...fields }`, for what every task passes through. On Node 20 a literal that starts with a
 * spread and adds a field takes ten times as long, and gets a shape of its own, which slows all code that reads it.
 */
export function merge<Whole extends object, Fields extends object>(whole: Whole, fields: Fields): Whole & Fields {
  return Object.assign({}, whole, fields);
}
