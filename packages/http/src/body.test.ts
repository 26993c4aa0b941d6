import { expect, test } from "vitest";
import { MAX_BODY_BYTES, MAX_BODY_DEPTH, readJson } from "./body.ts";

function read(body: string | Buffer, headers: Record<string, string> = {}) {
  const init = { method: "POST", body, headers: { "Content-Type": "application/json", ...headers } };
  return readJson(new Request("http://localhost/", init));
}
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);

test.each([
  ["a byte order mark", Buffer.from('\ufeff{"a":"é"}\r\n'), "application/json"],
  ["a charset parameter", Buffer.from('{"a":"é"}'), 'Application/JSON; charset="UTF-8"'],
  ["A2A's own media type", Buffer.from('{"a":"é"}'), "application/a2a+json"],
  ["a declared Latin-1", Buffer.from('{"a":"é"}', "latin1"), "application/json;charset=ISO-8859-1"],
])("a body with %s reads like a clean one", async (_, body, type) => {
  expect(await read(body, { "Content-Type": type })).toEqual({ a: "é" });
});

test("an empty body is undefined, whatever its type", async () => {
  expect(await read("", { "Content-Type": "text/plain" })).toBeUndefined();
});

test.each([
  ["PARSE_ERROR", "not valid JSON", '{"a":', {}],
  ["PARSE_ERROR", "not valid UTF-8", Buffer.from('{"a":"é"}', "latin1"), {}],
  ["CONTENT_TYPE_NOT_SUPPORTED", '"text/plain"', "{", { "Content-Type": "text/plain" }],
  ["CONTENT_TYPE_NOT_SUPPORTED", '"klingon"', "{}", { "Content-Type": "application/json; charset=klingon" }],
  ["CONTENT_TYPE_NOT_SUPPORTED", '"gzip"', "{}", { "Content-Encoding": "gzip" }],
  ["INVALID_REQUEST", "64 levels", nested(MAX_BODY_DEPTH + 1), {}],
  ["INVALID_REQUEST", "64 levels", `["\\\\",${nested(MAX_BODY_DEPTH)}]`, {}],
])("%s says %s", async (reason, cause, body, headers) => {
  await expect(read(body, headers)).rejects.toMatchObject({ reason, message: expect.stringContaining(cause) });
});

test("brackets inside strings are not nesting", async () => {
  const value = [`\\"${"[{".repeat(100)}`, JSON.parse(nested(MAX_BODY_DEPTH - 1))];
  expect(await read(JSON.stringify(value))).toEqual(value);
});

test("a body of exactly the limit is read, and one byte more is not", async () => {
  expect(await read("1".padEnd(MAX_BODY_BYTES))).toBe(1);
  await expect(read("1".padEnd(MAX_BODY_BYTES + 1))).rejects.toMatchObject({ reason: "REQUEST_TOO_LARGE" });
});
