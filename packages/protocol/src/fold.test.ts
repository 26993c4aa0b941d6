import { expect, test } from "vitest";
import { appendParts, foldArtifacts, type Part } from "./index.ts";

const update = (artifactId: string, text: string, append?: boolean, fields = {}) => ({
  artifact: { artifactId, parts: [{ text }], ...fields },
  append,
});

test("a bare text chunk joins the text before it, in a new part", () => {
  const first = Object.freeze({ text: "a" });
  const parts: Part[] = [first];
  appendParts(parts, [{ text: "b" }]);
  expect(parts).toEqual([{ text: "ab" }]);
});

test.each<[Part, Part[]]>([
  [{ text: "a", mediaType: "text/html" }, [{ text: "b" }]],
  [{ text: "a" }, [{ text: "b", metadata: {} }]],
  [{ text: "a" }, [{ text: "b" }, { text: "c" }]],
  [{ data: 1 }, [{ text: "b" }]],
])("%j and %j stay apart", (last, added) => {
  const parts = [last];
  appendParts(parts, added);
  expect(parts).toEqual([last, ...added]);
});

test("interleaved artifacts fold apart, and a replacement keeps its place", () => {
  const updates = [update("y", "old"), update("x", "1", true), update("y", "er", true), update("x", "2", true)];
  expect(foldArtifacts([...updates, update("y", "new")])).toEqual([
    { artifactId: "y", parts: [{ text: "new" }] },
    { artifactId: "x", parts: [{ text: "12" }] },
  ]);
});

test("later names and metadata merge, and the updates are left as they were", () => {
  const updates = [
    update("x", "1", false, { name: "first", description: "kept", metadata: { a: 1, b: 1 } }),
    update("x", "2", true, { name: "second", metadata: JSON.parse('{"b":2,"__proto__":3}') }),
  ];
  const before = JSON.stringify(updates);
  const [folded] = foldArtifacts(updates);
  expect(folded).toMatchObject({ name: "second", description: "kept" });
  expect(JSON.stringify(folded?.metadata)).toBe('{"a":1,"b":2,"__proto__":3}');
  expect(JSON.stringify(updates)).toBe(before);
});
