import type { TestProcess } from "../../test/support/processes.ts";
import { within } from "../time.ts";

const PROBE = `process.on("SIGUSR2", () => { gc(); console.log("memory", JSON.stringify(process.memoryUsage())); })`;

/** Node's flags for a process whose memory can be read. */
export const HEAP_PROBE: string[] = ["--expose-gc", "--import", `data:text/javascript,${encodeURIComponent(PROBE)}`];

/** After a collection, since V8 lets garbage pile up for minutes on a machine with memory to spare. */
export async function memoryOf(child: TestProcess): Promise<NodeJS.MemoryUsage> {
  const from = child.output().length;
  const answer = (): string | undefined => /^memory (.*)\n/m.exec(child.output().slice(from))?.[1];
  child.signal("SIGUSR2");
  if (!(await within(30_000, () => answer() !== undefined))) throw new Error(`Process ${child.pid} does not answer.`);
  return JSON.parse(answer() ?? "");
}
