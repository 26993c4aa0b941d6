import { once } from "node:events";
import { connect } from "node:net";

/** Whether something accepts connections at the URL of a server that the test started. */
export async function isListening(url: string): Promise<boolean> {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  return once(socket, "connect")
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}
