import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";

// Random executors. Each has one right result and one right output, however its branches interleave: parallel branches
// write to artifacts of their own, and only one branch of a race can ever finish.

const count = (max) => fc.integer({ min: 0, max });
const step = fc.record({ type: fc.constant("step"), chunks: count(3), lengthMs: count(3), failures: count(1) });
const leaf = fc.oneof(
  { weight: 4, arbitrary: step },
  fc.record({ type: fc.constantFrom("write", "replace", "progress", "ask", "approval", "sleep", "caught", "chance") }),
);

export const programs = fc.letrec((tie) => {
  const children = fc.array(tie("node"), { minLength: 2, maxLength: 3 });
  const group = fc.oneof(
    fc.record({ type: fc.constantFrom("sequence", "parallel", "scope"), children }),
    fc.record({ type: fc.constant("race"), children, loser: fc.constantFrom("sleeps", "hangs") }),
  );
  return { node: fc.oneof({ maxDepth: 2 }, leaf, group), top: fc.array(tie("node"), { minLength: 2, maxLength: 4 }) };
}).top;

/** `watch.ran(name)` hears of each execution of a step, and `watch.got(name)` of each result that the code receives. */
export function executorOf(program, ctx, watch) {
  async function inOrder(nodes, path, artifact) {
    const results = [];
    for (const [index, node] of nodes.entries()) results.push(await evaluate(node, `${path}.${index}`, artifact));
    return results;
  }

  async function evaluate(node, name, artifact) {
    const value = await act(node, name, artifact);
    watch.got(name);
    return value ?? null;
  }

  async function act(node, name, artifact) {
    const output = ctx.artifact(artifact);
    switch (node.type) {
      case "step":
        return ctx.step(name, async ({ attempt }) => {
          watch.ran(name);
          for (let chunk = 0; chunk < node.chunks; chunk++) {
            await output.write(`${name}:${attempt}:${chunk} `);
            await delay(node.lengthMs);
          }
          if (attempt <= node.failures) throw new Error("not yet");
          return name;
        });
      case "caught":
        return ctx
          .step(name, async () => {
            watch.ran(name);
            await output.write("withdrawn ");
            throw new TypeError(name);
          })
          .catch((error) => error.message);
      case "write":
        return output.write(`${name} `);
      case "replace":
        return output.replace(`${name}! `);
      case "progress":
        return ctx.progress(name);
      case "ask":
        return (await ctx.ask(name, name)).text;
      case "approval":
        return (await ctx.approval(name, name)).note;
      case "sleep":
        return ctx.sleep(name, 2);
      case "chance":
        return watch.got(`${ctx.uuid()} ${ctx.random()} ${ctx.now().getTime()}`);
      case "sequence":
        return inOrder(node.children, name, artifact);
      case "scope":
        return ctx.scope(name, () => inOrder(node.children, name, artifact));
      case "parallel":
        return Promise.all(
          node.children.map((child, index) => evaluate(child, `${name}.${index}`, `${name}.${index}`)),
        );
      case "race":
        return ctx.race(name, {
          loser: () =>
            node.loser === "sleeps"
              ? ctx.sleep("for ever", "1y")
              : ctx.step("for ever", () => output.write("lost ").then(() => new Promise(() => {}))),
          winner: () => inOrder(node.children, name, artifact),
        });
    }
  }

  return inOrder(program, "p", "main");
}
