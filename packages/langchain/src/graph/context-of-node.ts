import { AsyncLocalStorage } from "node:async_hooks";
import type { ArtifactWriter, Context, Step } from "@longhaul/agent";
import type { NodeContext } from "../node-context.ts";
import type { NodeRun } from "./node-run.ts";

/** Holds the node in one of whose own `ctx.step`s the code runs. What it does there belongs to that step. */
const ownStep: AsyncLocalStorage<NodeRun> = new AsyncLocalStorage();

/** Runs code in the step that its output belongs to. */
export function inStepOf(node: NodeRun, code: () => unknown): Promise<unknown> {
  return ownStep.getStore() === node ? Promise.resolve(code()) : node.inStep(code);
}

export function contextOfNode(ctx: Context, node: NodeRun, signal: AbortSignal): NodeContext {
  /** A proxy, since that keeps the method's overloads. */
  const underLabel = <Method extends (name: string, ...rest: never[]) => Promise<unknown>>(method: Method): Method =>
    new Proxy(method, {
      apply: (_method, _this, [name, ...rest]) =>
        node.wait(name, (fullName) => Reflect.apply(method, undefined, [fullName, ...rest])),
    });

  const artifact: Context["artifact"] = (name, options) => {
    const write = (how: (writer: ArtifactWriter, startsOver: boolean) => Promise<void>): Promise<void> => {
      const writeNow = (startsOver: boolean): Promise<void> => how(ctx.artifact(name, options), startsOver);
      const written = ownStep.getStore() === node ? writeNow(false) : node.writeTo(options?.id ?? name, writeNow);
      // As with a task's own writer, a write that nobody awaits must not bring the worker down.
      written.catch(() => {});
      return written;
    };
    return {
      write: (content) => write((writer, startsOver) => (startsOver ? writer.replace(content) : writer.write(content))),
      replace: (content) => write((writer) => writer.replace(content)),
      end: (content, how) =>
        write((writer, startsOver) => writer.end(content, { replace: startsOver || how?.replace })),
    };
  };

  const { taskId, contextId, caller, message, text, metadata } = ctx;
  return {
    taskId,
    contextId,
    caller,
    message,
    text,
    metadata,
    signal,
    step: (name, code, options) =>
      node.wait(name, (fullName) =>
        ctx.step(fullName, (step: Step) => ownStep.run(node, code, step), {
          ...options,
          formerly: options?.formerly?.map((former) => `${node.visit.label}/${former}`),
        }),
      ),
    call: underLabel(ctx.call),
    ask: underLabel(ctx.ask),
    approval: underLabel(ctx.approval),
    requireAuth: underLabel(ctx.requireAuth),
    sleep: underLabel(ctx.sleep),
    artifact,
    progress: (content, amount) => {
      inStepOf(node, () => ctx.progress(content, amount)).catch(() => {});
    },
  };
}
