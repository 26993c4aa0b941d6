// Emits declarations into dist/types, and gives each public entry a dist/NAME.d.ts beside its code.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { publicEntries, sourceDir } from "./entries.js";

const outDir = "dist/types";

rmSync(outDir, { recursive: true, force: true });
const emit = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly", "--stripInternal"];
execFileSync("node_modules/.bin/tsc", [...emit, "--rootDir", ".", "--outDir", outDir], { stdio: "inherit" });

// The workspace packages are not published, so their names become paths.
for (const name of readdirSync(outDir, { recursive: true }).filter((file) => file.endsWith(".d.ts"))) {
  const file = join(outDir, name);
  const source = readFileSync(file, "utf8")
    .replace(/"@longhaul\/([\w-]+)([\w/-]*)"/g, (_, workspace, folder) => {
      const group = existsSync(join("packages", workspace)) ? "packages" : "services";
      return `"./${relative(dirname(file), join(outDir, group, workspace, "src", folder, "index.js"))}"`;
    })
    .replace(/"(\.\.?\/[^"]*)\.ts"/g, '"$1.js"');
  writeFileSync(file, source);
}

for (const name of publicEntries) {
  writeFileSync(`dist/${name}.d.ts`, `export * from "./types/${sourceDir}/${name}.js";\n`);
}
