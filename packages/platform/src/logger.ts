import { type Logger, pino } from "pino";
import pretty from "pino-pretty";
import { standardOutput } from "./log-output.ts";

export type { Logger };

export const logLevels = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;

export interface LoggerOptions {
  /** Defaults to `info`. */
  level?: (typeof logLevels)[number];
  /** Lines for a person at a terminal, in place of JSON. */
  readable?: boolean;
}

/** Logs to standard output. */
export function createLogger({ level = "info", readable = false }: LoggerOptions = {}): Logger {
  if (readable) {
    return pino(
      { level },
      pretty({ sync: true, singleLine: true, ignore: "pid,hostname", translateTime: "SYS:HH:MM:ss" }),
    );
  }
  return pino(
    { level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    standardOutput,
  );
}
