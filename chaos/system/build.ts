import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Replaces the one place in the bundle that matches. */
export interface Patch {
  find: RegExp;
  replace: string;
}

/** Copies the built package into `dir`, so that neither a patch nor a later build touches the other. Gives its command. */
export function copyBuild(dir: string, patch?: Patch): string {
  for (const name of ["dist", "package.json"]) cpSync(name, join(dir, name), { recursive: true });
  symlinkSync(resolve("node_modules"), join(dir, "node_modules"));
  const cli = join(dir, "dist", "cli.js");
  if (!patch) return cli;

  const places = [...modulesOf(cli)].flatMap(([file, text]) =>
    [...text.matchAll(new RegExp(patch.find, "g"))].map(() => ({ file, text })),
  );
  const [place] = places;
  if (!place || places.length > 1) {
    throw new Error(`The patch ${patch.find} fits ${places.length} places in the build, and must fit one.`);
  }
  writeFileSync(place.file, place.text.replace(patch.find, patch.replace));
  return cli;
}

/** The text of each file that the command can load. Chunks of earlier builds lie among them. */
function modulesOf(cli: string): Map<string, string> {
  const dist = join(cli, "..");
  const names = readdirSync(dist).filter((name) => name.endsWith(".js"));
  const modules = new Map([[cli, readFileSync(cli, "utf8")]]);
  for (const text of modules.values()) {
    for (const file of names.filter((name) => text.includes(`"./${name}"`)).map((name) => join(dist, name))) {
      if (!modules.has(file)) modules.set(file, readFileSync(file, "utf8"));
    }
  }
  return modules;
}
