import { z } from "zod";
import { logLevels } from "../logger.ts";
import { onOff, setting } from "./setting.ts";

const error = `one of ${logLevels.join(", ")}`;
const logLevel = z
  .string({ error })
  .toLowerCase()
  .transform((level) => (level === "warning" ? "warn" : level))
  .pipe(z.enum(logLevels, { error }));

export const logging = {
  logLevel: setting(logLevel.prefault("info"), {
    description: `The least severe level that is logged: ${logLevels.join(", ")}`,
    placeholder: "LEVEL",
  }),
  debug: setting(onOff().prefault(false), {
    description: "Show callers the details of an agent's errors. Not for production",
  }),
};
