import { counted, type EventStreamer, readJson, readOrigin, rootUrl } from "@longhaul/http";
import type { Operations, OperatorCall, RuleName } from "@longhaul/operations";
import { idSchema, parseParams } from "@longhaul/protocol";
import type { Context } from "hono";
import { z } from "zod";

export const taskPath = z.object({ taskId: idSchema });

/** What routing and the OpenAPI document both know of an operator route. */
export interface RouteDescription {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** A Hono pattern, such as `/admin/tasks/:taskId`. */
  path: string;
  /** The rule under which the route's operation passes the gate. The document takes the required role from it. */
  rule: RuleName;
  summary: string;
  description?: string;
  /** An object schema of the path's variables. */
  params?: z.ZodType;
  /** An object schema of the query string, whose values arrive as text. */
  query?: z.ZodType;
  /** A request with no body counts as `{}`. */
  body?: z.ZodType;
  /** The schema of a JSON answer, or the media types of any other. */
  response: z.ZodType | string[];
  /** Default: 200. */
  status?: 200 | 201 | 202;
}

export interface AdminServices {
  operations: Operations;
  streams: EventStreamer;
  publicUrl?: string;
}

export interface AdminRoute extends RouteDescription {
  serve(c: Context, services: AdminServices): Promise<Response>;
}

/** An authenticated request, parsed. A part that the route has no schema for is undefined. */
export interface AdminRequest<Params, Query, Body> {
  operations: Operations;
  streams: EventStreamer;
  call: OperatorCall;
  params: Params;
  query: Query;
  body: Body;
  c: Context;
}

interface RouteDefinition<Params, Query, Body, Result> extends RouteDescription {
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  response: z.ZodType<Result> | string[];
  /** Gives the answer's JSON, or a whole `Response` if the route answers with something else. */
  handle(request: AdminRequest<Params, Query, Body>): Promise<NoInfer<Result> | Response>;
}

/** An entry of the table of operator routes. */
export function adminRoute<Params = undefined, Query = undefined, Body = undefined, Result = never>(
  definition: RouteDefinition<Params, Query, Body, Result>,
): AdminRoute;
export function adminRoute({ handle, ...route }: RouteDefinition<unknown, unknown, unknown, unknown>): AdminRoute {
  return {
    ...route,
    async serve(c: Context, { operations, streams, publicUrl }: AdminServices): Promise<Response> {
      const call = { ...(await readOrigin(c, operations)), rootUrl: rootUrl(c, publicUrl) };
      const sent = route.body && (await readJson(c.req.raw));
      c.header("Cache-Control", "no-store");
      const result = await handle({
        operations,
        streams,
        call,
        params: route.params && parseParams(route.params, c.req.param()),
        query: route.query && parseParams(route.query, c.req.query()),
        body: route.body && parseParams(route.body, sent === undefined ? {} : sent),
        c,
      });
      if (result instanceof Response) return result;
      return c.body(counted(c, JSON.stringify(result)), route.status ?? 200, { "Content-Type": "application/json" });
    },
  };
}
