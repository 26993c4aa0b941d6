import { type SettingGroup, type Settings, settingList } from "@longhaul/infra";
import { type Command, Help, type HelpConfiguration, Option } from "commander";

/** A long list of flags starts with these. */
const COMMON: (keyof Settings)[] = [
  "port",
  "host",
  "publicUrl",
  "redisUrl",
  "databaseUrl",
  "fileStore",
  "apiKeys",
  "concurrency",
  "retention",
  "logLevel",
];

/** Collects the values of a flag that can be repeated. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/**
 * Gives a command the flags of whole groups of settings, and of the `single` ones from other groups. Defaults are only
 * shown: `readSettings` applies them.
 */
export function withSettings(command: Command, groups: SettingGroup[], single: (keyof Settings)[] = []): Command {
  const own = settingList.filter(({ name, group }) => groups.includes(group) || single.some((one) => one === name));
  const common =
    own.length > COMMON.length ? COMMON.flatMap((wanted) => own.filter(({ name }) => name === wanted)) : [];
  const rest = own.filter((setting) => !common.includes(setting));
  const sections = [
    { title: "most used", settings: common },
    ...groups.map((title) => ({ title, settings: rest.filter(({ group }) => group === title) })),
    { title: "other", settings: rest.filter(({ group }) => !groups.includes(group)) },
  ];
  for (const { title, settings } of sections) {
    for (const setting of settings) {
      const { flag, placeholder, description, variable } = setting;
      const notes = placeholder && setting.default ? `${variable}, default ${setting.default}` : variable;
      const options = [new Option(placeholder ? `${flag} <${placeholder}>` : flag, `${description} (${notes})`)];
      if (!placeholder) options.push(new Option(flag.replace("--", "--no-")).hideHelp());
      for (const option of options) command.addOption(option.helpGroup(`Settings (${title}):`));
    }
  }
  return command;
}

/** Lists a command's own flags before its settings, though those are added first. */
export const ownFlagsFirst: HelpConfiguration = {
  groupItems: (items, visible, groupOf) => {
    const own = items.filter((item) => groupOf(item) === "Options:");
    return new Help().groupItems([...own, ...items], visible, groupOf);
  },
};
