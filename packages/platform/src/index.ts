export { hideCredentials } from "./credentials.ts";
export { describeError, filterErrors } from "./log-filter.ts";
export { createLogger, type Logger } from "./logger.ts";
export { type RedisTarget, readRedisUrl } from "./redis-url.ts";
export { loadEnvFile } from "./settings/env-file.ts";
export { readSettings } from "./settings/read.ts";
export { type SettingGroup, type Settings, type SettingsInput, settingList } from "./settings/schema.ts";
export { unknownVariables } from "./settings/unknown.ts";
export { stopOnSignal } from "./shutdown.ts";
