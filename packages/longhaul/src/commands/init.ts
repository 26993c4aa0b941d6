import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { ownPackage } from "../own-package.ts";
import { shellWord } from "../shell.ts";
import { starterFiles } from "./starter.ts";

/** The new project gets Longhaul from where this copy came: a checkout, a git URL, a tarball or a registry. */
function longhaulSource(): string {
  const { root, version } = ownPackage;
  if (basename(dirname(root)) !== "node_modules") return `file:${root}`;
  const host = dirname(dirname(root));
  const manifest = join(host, "package.json");
  const { dependencies, devDependencies } = existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")) : {};
  const source: string = dependencies?.longhaul ?? devDependencies?.longhaul ?? `^${version}`;
  return source.startsWith("file:") ? `file:${resolve(host, source.slice("file:".length))}` : source;
}

function init(folder: string): void {
  const dir = resolve(folder);
  const hadManifest = existsSync(join(dir, "package.json"));
  mkdirSync(dir, { recursive: true });
  for (const [name, content] of Object.entries(starterFiles(longhaulSource()))) {
    const exists = existsSync(join(dir, name));
    if (!exists) writeFileSync(join(dir, name), content, { flag: "wx" });
    process.stdout.write(exists ? `Kept your ${name}\n` : `Wrote ${name}\n`);
  }
  const steps = [
    ...(dir === process.cwd() ? [] : [`cd ${shellWord(folder)}`]),
    ...(hadManifest ? ["npx longhaul dev agent.ts"] : ["npm install", "npm start"]),
  ];
  process.stdout.write(`\nNext:\n\n${steps.map((step) => `  ${step}\n`).join("")}`);
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("Write a small project with one agent. No file is overwritten")
    .argument("[folder]", "Where to write it", ".")
    .action(init);
}
