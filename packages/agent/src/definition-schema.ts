import { type JsonObject, PROTOCOL_VERSIONS } from "@longhaul/protocol";
import semver from "semver";
import { z } from "zod";
import { durationSchema } from "./duration.ts";
import { notifyFields } from "./notify.ts";
import { batchTakesList, listenerSchema } from "./outside-events.ts";
import { DEFAULT_RETRY, retrySchema } from "./retry.ts";
import { scheduleFieldsSchema, toSchedule } from "./schedules/options.ts";
import { stepLimitSchema } from "./step-limit.ts";

const MIN_LEASE_MS = 6000;

export const agentNameSchema: z.ZodString = z
  .string()
  .regex(/^[a-zA-Z0-9][\w-]{0,63}$/, "use up to 64 letters, digits, - and _, since it is part of a URL");
export const weightSchema: z.ZodNumber = z.number().min(0).max(1_000_000);
const MAX_SKILLS = 1000;
const ANY_MEDIA: string[] = ["text/plain", "application/json", "*/*"];

const text = z.string().min(1);
const mediaTypes = z.array(z.string().regex(/^[^\s/]+\/\S+/, 'expected a media type, such as "text/plain"')).min(1);
const scopes = z.array(
  z.string().regex(/^[!#-+\--[\]-~]{1,256}$/, 'expected one OAuth scope, such as "refunds:write"'),
);
const jsonObject: z.ZodType<JsonObject> = z.record(z.string(), z.json());
const code = z.custom((value) => typeof value === "function", "expected a function");
/** Checks an option that takes a schema. */
export const zodSchema: z.ZodType<z.ZodType> = z.instanceof(z.ZodType, { error: "expected a zod 4 schema" });

const skillSchema = z.strictObject({
  description: text,
  name: text.optional(),
  tags: z.array(text).default([]),
  examples: z.array(text).default([]),
  input: zodSchema.optional(),
  output: zodSchema.optional(),
  inputModes: mediaTypes.optional(),
  outputModes: mediaTypes.optional(),
  scopes: scopes.optional(),
  extended: z.boolean().default(false),
  deadline: durationSchema.optional(),
  cache: z.strictObject({ ttl: durationSchema.pipe(z.number().min(1)) }).optional(),
  schedule: scheduleFieldsSchema.transform(toSchedule).optional(),
  on: listenerSchema.optional(),
  run: code,
  onCancel: code.optional(),
  onFailure: code.optional(),
  onReject: code.optional(),
});

/** Checks an `AgentDefinition`, which may come from plain JavaScript, and fills in its defaults. */
export const definitionSchema = z
  .strictObject({
    name: agentNameSchema,
    title: text.optional(),
    description: text,
    version: z
      .string()
      .refine((version) => semver.valid(version) !== null, 'expected a semantic version, such as "1.0.0"')
      .default("1.0.0"),
    skills: z
      .record(
        text.max(200),
        skillSchema.refine(batchTakesList, { path: ["input"], error: "a batch is a list, so write z.array(…)" }),
      )
      .refine((skills) => Object.keys(skills).length > 0, "an agent needs at least one skill")
      .refine((skills) => Object.keys(skills).length <= MAX_SKILLS, `an agent has at most ${MAX_SKILLS} skills`),
    defaultSkill: text.optional(),
    retry: retrySchema(DEFAULT_RETRY),
    deadline: durationSchema.optional(),
    retention: durationSchema.pipe(z.number().min(1000, "must be at least 1 s")).optional(),
    lease: durationSchema.pipe(z.number().min(MIN_LEASE_MS, "must be at least 6 s")).default(MIN_LEASE_MS),
    inbox: z.boolean().default(false),
    serial: z.boolean().default(false),
    dedupe: z.boolean().default(true),
    strict: z.boolean().default(false),
    scopes: scopes.optional(),
    weight: weightSchema.default(100),
    onDrift: z.enum(["warn", "pause"]).optional(),
    approvals: z
      .strictObject(notifyFields)
      .refine(({ notify, remindEvery }) => notify !== undefined || !remindEvery, "remindEvery needs notify")
      .default({}),
    selfApproval: z.boolean().optional(),
    maxConcurrentTasks: z.int().min(1).optional(),
    rateLimit: z
      .strictObject({ requestsPerMinute: z.int().min(1), burstCapacity: z.int().min(1).optional() })
      .transform(({ requestsPerMinute, burstCapacity = requestsPerMinute }) => ({ requestsPerMinute, burstCapacity }))
      .optional(),
    limits: z
      .record(text.max(200), stepLimitSchema)
      .refine((limits) => Object.keys(limits).length <= 100, "an agent has at most 100 limits")
      .optional(),
    inputModes: mediaTypes.default(ANY_MEDIA),
    outputModes: mediaTypes.default(ANY_MEDIA),
    protocolVersions: z
      .array(z.enum(PROTOCOL_VERSIONS))
      .min(1)
      .default([...PROTOCOL_VERSIONS]),
    extensions: z
      .array(
        z.strictObject({
          uri: text,
          description: text.optional(),
          required: z.boolean().default(false),
          params: jsonObject.optional(),
        }),
      )
      .default([]),
    provider: z.strictObject({ organization: text, url: z.url() }).optional(),
    documentationUrl: z.url().optional(),
    iconUrl: z.url().optional(),
    serviceLevel: z
      .strictObject({ availability: z.number().min(0).max(1).optional(), latency: durationSchema.optional() })
      .transform(({ availability, latency }) => ({ availability, latencyMs: latency }))
      .optional(),
    metadata: jsonObject.optional(),
  })
  .refine(({ skills, defaultSkill }) => defaultSkill === undefined || Object.hasOwn(skills, defaultSkill), {
    path: ["defaultSkill"],
    error: "is not one of the agent's skills",
  });
