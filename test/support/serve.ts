import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { defer } from "./cleanup.ts";

/** An HTTP server of the test's own on the loopback, closed afterwards. */
export async function serve(listener: RequestListener) {
  const server = createServer({ noDelay: true }, listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cutConnections = () => server.closeAllConnections();
  defer(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${Object(server.address()).port}`, server, cutConnections };
}
