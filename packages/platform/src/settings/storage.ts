import { z } from "zod";
import { readRedisUrl } from "../redis-url.ts";
import { files } from "./files.ts";
import { file, integer, onOff, setting, text } from "./setting.ts";

const urlError =
  "a URL such as redis://user:password@host:6379/0 (rediss:// for TLS), redis+sentinel://host1,host2/master-name or redis+cluster://host1,host2, with any of / ? # % in the password percent-encoded";

const redisUrl = z
  .string({ error: urlError })
  .transform((value) => (value.includes("://") ? value : `redis://${value}`))
  .transform((value) => readRedisUrl(value)?.href)
  .pipe(z.string({ error: urlError }));

export const storage = {
  redisUrl: setting(redisUrl.optional(), {
    description: "The Redis that holds the tasks. When unset, Longhaul runs a local one",
    placeholder: "URL",
    variable: "REDIS_URL",
  }),
  redisCa: setting(file().optional(), {
    description: "For rediss://, trust the authorities in this PEM file, in place of the public ones",
    placeholder: "FILE",
  }),
  redisCert: setting(file().optional(), {
    description: "For rediss://, the PEM file with a client certificate",
    placeholder: "FILE",
  }),
  redisKey: setting(file().optional(), {
    description: "The PEM file with that client certificate's key",
    placeholder: "FILE",
  }),
  dataDir: setting(text(/^[^\0\r\n]+$/, "the path of a folder").prefault(".longhaul"), {
    description: "Where the local Redis keeps its data, and where files are kept by default",
    placeholder: "DIR",
  }),
  installRedis: setting(onOff().prefault(false), {
    description: "Install Redis without asking, if the local one is needed and missing",
  }),
  prefix: setting(
    text(/^[\w.-]{1,64}$/, "up to 64 letters, digits, dashes, underscores and dots").prefault("longhaul"),
    {
      description: "Starts every Redis key, so that several installations can share a Redis",
      placeholder: "NAME",
    },
  ),
  partitions: setting(integer(1, 1024).optional(), {
    description:
      "How many partitions hold the tasks. When unset, the stored count, or 1 in an empty Redis and 12 in a cluster",
    placeholder: "N",
  }),
  minReplicas: setting(integer(0, 100).prefault(0), {
    description: "How many replicas of Redis must have a write before anyone learns of it",
    placeholder: "N",
  }),
  ...files,
};
