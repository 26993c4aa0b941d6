// Loaded into each Node process under test. It does nothing until the benchmark asks.
import { Session } from "node:inspector/promises";
import type { Question } from "../processes.ts";

const session = new Session();

const ANSWERS: Record<Question, () => Promise<unknown>> = {
  async memory() {
    session.connect();
    await session.post("HeapProfiler.collectGarbage");
    session.disconnect();
    return process.memoryUsage();
  },
  async startProfile() {
    session.connect();
    await session.post("Profiler.enable");
    return session.post("Profiler.start");
  },
  async endProfile() {
    const { profile } = await session.post("Profiler.stop");
    session.disconnect();
    return profile;
  },
};

process.on("message", async (question: Question) => process.send?.(await ANSWERS[question]()));
process.channel?.unref();
