import { readJson, readOrigin } from "@longhaul/http";
import {
  noteRequestSchema,
  type Operations,
  type OperatorCall,
  resumeRequestSchema,
  type TaskDetails,
} from "@longhaul/operations";
import { idSchema, parseParams } from "@longhaul/protocol";
import type { Context, Hono } from "hono";
import { z } from "zod";

const pathSchema = z.object({ taskId: idSchema });

function taskIdOf(c: Context): string {
  return parseParams(pathSchema, c.req.param()).taskId;
}

/** Serves the operator API. Each route answers with the task's details. */
export function addAdminRoutes(app: Hono, operations: Operations): void {
  const { operator } = operations;

  function addAction<Request>(
    action: string,
    schema: z.ZodType<Request>,
    act: (call: OperatorCall, taskId: string, request: Request) => Promise<TaskDetails>,
  ): void {
    app.post(`/admin/tasks/:taskId/${action}`, async (c) => {
      const call = await readOrigin(c, operations);
      const body = await readJson(c.req.raw);
      return details(c, await act(call, taskIdOf(c), parseParams(schema, body === undefined ? {} : body)));
    });
  }

  app.get("/admin/tasks/:taskId", async (c) =>
    details(c, await operator.getTask(await readOrigin(c, operations), taskIdOf(c))),
  );
  addAction("pause", noteRequestSchema, operator.pause.bind(operator));
  addAction("resume", resumeRequestSchema, operator.resume.bind(operator));
  addAction("cancel", noteRequestSchema, operator.cancel.bind(operator));
  addAction("rerun", noteRequestSchema, operator.rerun.bind(operator));
}

function details(c: Context, task: TaskDetails): Response {
  return c.body(JSON.stringify(task), 200, { "Content-Type": "application/json", "Cache-Control": "no-store" });
}
