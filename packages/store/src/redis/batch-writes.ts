import type { Redis } from "ioredis";

/**
 * Sends all commands of one turn of the event loop in one write. Redis then runs them together, and syncs its file once
 * for all. Unlike ioredis's own auto-pipelining, this holds no command back until earlier ones are answered.
 */
export function batchWrites(node: Redis): void {
  const send = node.sendCommand.bind(node);
  node.sendCommand = (command, stream): unknown => {
    const socket = node.stream;
    if (socket?.writableCorked === 0) {
      socket.cork();
      setImmediate(() => socket.uncork());
    }
    return send(command, stream);
  };
}
