// Runs the Dockerfile's steps with no Docker. Each stage's /app is a folder, and this machine stands in for the base image.
import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { spawnProcess, tempFolder } from "../support/index.ts";

export const root = join(import.meta.dirname, "../..");

/** A container has none of this repository's tools on its PATH. */
const PATH = process.env.PATH?.replace(/[^:]*node_modules[^:]*:/g, "") ?? "";

export interface Image {
  dir: string;
  env: Record<string, string>;
  /** The arguments of the instructions that only describe it, such as USER. */
  declared: Record<string, string>;
}

function linesOf(file: string) {
  return readFileSync(join(root, file), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"));
}

function copyContext(dir: string) {
  const [first, ...patterns] = linesOf(".dockerignore");
  expect([first, patterns.pop()]).toEqual(["*", "**/node_modules"]);
  const filter = (path: string) => basename(path) !== "node_modules";
  for (const name of patterns.map((pattern) => pattern.slice("!".length))) {
    cpSync(join(root, name), join(dir, name), { recursive: true, filter });
  }
}

export async function buildImage(): Promise<Image> {
  const stages = new Map<string, Image>();
  let image: Image;
  for (const line of linesOf("Dockerfile")) {
    const [instruction, ...words] = line.split(" ");
    const rest = words.join(" ");
    if (instruction === "FROM") {
      image = { dir: tempFolder(), env: { PATH }, declared: {} };
      stages.set(words[2], image);
    } else if (instruction === "WORKDIR") expect(rest).toBe("/app");
    else if (line === "COPY . .") copyContext(image.dir);
    else if (instruction === "COPY") {
      const from = stages.get(words[0].replace("--from=", ""));
      const sources = words.filter((word) => !word.startsWith("--"));
      const target = sources.pop();
      for (const source of sources) {
        const to = join(image.dir, target, target.endsWith("/") ? basename(source) : "");
        cpSync(source.replace("/app", from.dir), to, { recursive: true, verbatimSymlinks: true });
      }
    } else if (instruction === "RUN") {
      expect(rest, "A step with an absolute path would change this machine").not.toMatch(/\s[/~]/);
      const step = spawnProcess("sh", { args: ["-c", rest], cwd: image.dir, env: image.env });
      expect(await step.exited, `${line}\n${step.output()}`).toBe(0);
    } else if (instruction === "ENV") {
      for (const [name, value] of words.map((word) => word.split("="))) {
        image.env[name] = value.replace("/app", image.dir).replace("$PATH", PATH);
      }
    } else {
      expect(["USER", "EXPOSE", "ENTRYPOINT", "CMD"]).toContain(instruction);
      image.declared[instruction] = rest;
    }
  }
  return image;
}
