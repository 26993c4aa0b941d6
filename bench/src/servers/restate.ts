// The work, as a Restate service.
import { createServer } from "node:http2";
import { type Context, createEndpointHandler, service } from "@restatedev/restate-sdk";
import { readOrder } from "../orders.ts";

// Restate's SDK uses this, which came with Node 22.
if (!("withResolvers" in Promise)) {
  const withResolvers = (): object => {
    const handles = {};
    const promise = new Promise((resolve, reject) => Object.assign(handles, { resolve, reject }));
    return Object.assign(handles, { promise });
  };
  Object.assign(Promise, { withResolvers });
}

async function work(ctx: Context, text: string): Promise<string> {
  const { verb, count } = readOrder(text);
  if (verb !== "steps") return text;
  let sum = 0;
  for (let index = 0; index < count; index++) sum += await ctx.run(`step ${index}`, () => index);
  return String(sum);
}

const handler = createEndpointHandler({ services: [service({ name: "bench", handlers: { work } })] });
createServer(handler).listen(Number(process.env.PORT), "127.0.0.1", () => console.log("listening"));
