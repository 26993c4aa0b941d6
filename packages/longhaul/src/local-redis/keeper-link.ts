import { createHash } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";

/** The one line that a keeper sends to each process that connects. */
export const greetingSchema = z.union([
  z.object({ url: z.string(), shared: z.boolean() }),
  z.object({ error: z.string() }),
]);

export type Greeting = z.infer<typeof greetingSchema>;

/** The socket of a data folder's keeper. It is not inside the folder, since a socket's path holds about 100 bytes. */
export function keeperSocket(realDir: string): string {
  return join(tmpdir(), `longhaul-${createHash("sha256").update(realDir).digest("hex").slice(0, 16)}.sock`);
}
