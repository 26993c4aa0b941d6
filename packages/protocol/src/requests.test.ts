import { describe, expect, test } from "vitest";
import { z } from "zod";
import {
  agentCardSchema,
  listTasksRequestSchema,
  MAX_ID_LENGTH,
  MAX_PARTS,
  parseParams,
  partSchema,
  sendMessageRequestSchema,
  streamResponseSchema,
} from "./index.ts";

const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "hi" }] };
const send = (fields: object) => parseParams(sendMessageRequestSchema, { message: { ...message, ...fields } });

describe("a request", () => {
  test("may use snake_case, enum numbers, numbers as text and empty values for unset fields", () => {
    const request = parseParams(sendMessageRequestSchema, {
      tenant: "",
      message: { message_id: "m", role: 1, context_id: null, taskId: "", parts: [{ url: "u", media_type: "a/b" }] },
      configuration: { history_length: "0", return_immediately: true },
      unknown: 1,
    });
    expect(request).toStrictEqual({
      message: { messageId: "m", role: "ROLE_USER", parts: [{ url: "u", mediaType: "a/b" }] },
      configuration: { historyLength: 0, returnImmediately: true },
    });
  });

  test("keeps data and metadata exactly as they came", () => {
    const opaque = '{"__proto__":{"a":1},"snake_case":null,"empty":[],"text":""}';
    const { parts, metadata } = send({ parts: [{ data: JSON.parse(opaque) }], metadata: JSON.parse(opaque) }).message;
    expect(JSON.stringify(parts[0]?.data)).toBe(opaque);
    expect(JSON.stringify(metadata)).toBe(opaque);
  });

  test.each([
    [{ messageId: undefined }, "message.messageId: missing"],
    [{ messageId: "x".repeat(MAX_ID_LENGTH + 1) }, "message.messageId: Too big"],
    [{ contextId: "\ud800" }, "message.contextId: expected well-formed Unicode"],
    [{ role: 0 }, "message.role"],
    [{ parts: [] }, "message.parts: Too small"],
    [{ parts: [{ text: 5 }] }, "message.parts[0].text: expected string"],
    [{ parts: [{}] }, "message.parts[0]: a part needs exactly one"],
    [{ parts: [{ text: "a", url: "b" }] }, "message.parts[0]: a part needs exactly one"],
    [{ parts: [{ raw: "not base64!" }] }, "message.parts[0].raw: expected base64"],
    [{ metadata: [] }, "message.metadata: expected an object"],
  ])("with %j is refused by the field's path", (fields, problem) => {
    expect(() => send(fields)).toThrow(problem);
  });

  test("with too many parts is refused for that alone, and one with many wrong parts names only the first", () => {
    expect(() => send({ parts: Array(MAX_PARTS + 1).fill(0) })).toThrow(/^[^;]*message\.parts: Too big[^;]*$/);
    expect(() => send({ parts: Array(50).fill(0) })).toThrow(/parts\[9\][^;]*; and 40 more$/);
  });

  test("for a list reads the values of a query string", () => {
    const query = { status: "2", pageSize: "10", includeArtifacts: "true", pageToken: "" };
    expect(parseParams(listTasksRequestSchema, query)).toEqual({
      status: "TASK_STATE_WORKING",
      pageSize: 10,
      includeArtifacts: true,
    });
    expect(parseParams(listTasksRequestSchema, { status: "TASK_STATE_UNSPECIFIED" }).status).toBeUndefined();
    expect(() => parseParams(listTasksRequestSchema, { pageSize: 101 })).toThrow("pageSize");
    expect(() => parseParams(listTasksRequestSchema, { statusTimestampAfter: "today" })).toThrow("a timestamp");
  });
});

test.each([
  [{ text: "" }, { text: "" }],
  [{ raw: "" }, { raw: "" }],
  [{ data: null }, { data: null }],
  [{ data: "" }, { data: "" }],
  [{ data: false }, { data: false }],
  [{ text: "a", raw: null, url: "", data: null }, { text: "a" }],
  [{ text: "", url: "u" }, { url: "u" }],
  [{ raw: "-_8" }, { raw: "+/8=" }],
  [{ raw: "aGVs\r\nbG8=\n" }, { raw: "aGVsbG8=" }],
])("the part %j is read as %j", (sent, read) => {
  expect(partSchema.parse(sent)).toStrictEqual(read);
});

test("the schemas convert to JSON Schema", () => {
  const convert = (schema: z.ZodType) => z.toJSONSchema(schema, { unrepresentable: "any" });
  expect(convert(sendMessageRequestSchema)).toMatchObject({
    properties: { message: { required: ["messageId", "role", "parts"], properties: { metadata: { type: "object" } } } },
  });
  expect(convert(streamResponseSchema).anyOf).toHaveLength(4);
  expect(convert(agentCardSchema).required).toContain("supportedInterfaces");
});
