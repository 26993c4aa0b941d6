import { expect, test } from "vitest";
import { scaleOf } from "./scale.ts";

const DAY = 86_400_000;
const step = (start, end) => ({ kind: "step", start, end });
const wait = (start, end) => ({ kind: "wait", start, end });

test("steps on both sides of a wait of days keep most of the width, and their proportions", () => {
  const end = 3 * DAY + 2000;
  const { place, timeAt, folds } = scaleOf([step(0, 1000), wait(1000, 3 * DAY), step(3 * DAY, end)], 0, end);
  expect(folds).toMatchObject([{ start: 1000, end: 3 * DAY }]);
  expect(place(1000)).toBeGreaterThan(20);
  expect(place(end) - place(3 * DAY)).toBeCloseTo(2 * place(1000));
  expect([place(-5), place(0), place(end), place(end + 5)]).toEqual([0, 0, 100, 100]);
  expect(timeAt(place(DAY))).toBeCloseTo(DAY);
});

test.each([
  ["a long step beside a wait", [step(0, DAY), wait(0, DAY)], DAY],
  ["a short wait", [step(0, 10), wait(10, 4000)], 4000],
  ["no step", [wait(0, undefined)], DAY],
  ["no time", [], 0],
])("time is even with %s", (_, spans, to) => {
  const scale = scaleOf(spans, 0, to);
  expect(scale.folds).toEqual([]);
  expect(scale.place(scale.to / 4)).toBe(25);
});
