type LogMethod = (message: string, data?: Record<string, unknown>) => void;

/** Writes to the worker's log, with the task's and the trace's ids. A replay does not write the same line again. */
export interface TaskLog {
  debug: LogMethod;
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}
