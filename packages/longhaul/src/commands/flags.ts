import { type SettingGroup, settingList } from "@longhaul/platform";
import { type Command, Option } from "commander";

/** Gives a command the flags of whole groups of settings. Defaults are only shown: `readSettings` applies them. */
export function withSettings(command: Command, groups: SettingGroup[]): Command {
  for (const group of groups) {
    for (const setting of settingList.filter((candidate) => candidate.group === group)) {
      const { flag, placeholder, description, variable } = setting;
      const notes = placeholder && setting.default ? `${variable}, default ${setting.default}` : variable;
      const option = new Option(placeholder ? `${flag} <${placeholder}>` : flag, `${description} (${notes})`);
      command.addOption(option.helpGroup(`Settings (${group}):`));
      if (!placeholder) command.addOption(new Option(flag.replace("--", "--no-")).hideHelp());
    }
  }
  return command;
}
