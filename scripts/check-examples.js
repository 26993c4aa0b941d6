// Compiles each `ts` block of the given pages, or of all docs, against the declarations in dist/.
//
// A block is a module of its own. It can use `ctx`, import an agent from any "./x.ts", and `return` unless it exports.
// A comment such as <!-- declare const orders: Map<string, number>; --> gives its names to every block of the page.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const BLOCK = /^ *```(?:ts|typescript)\b.*\n([\s\S]*?)^ *```/gm;
const DECLARATIONS = /<!--\s*(declare [\s\S]*?)-->/g;
const IMPORTS = /^(?:[\s\S]*^import [^;]*;)?/m;

/** Every line keeps the number that it has on the page. */
function examplesOf(page) {
  const text = readFileSync(page, "utf8");
  const declarations = [...text.matchAll(DECLARATIONS)].map(([, code]) => code).join("\n");
  return [...text.matchAll(BLOCK)].map(({ 1: code, index }) => {
    const above = "\n".repeat(text.slice(0, index).split("\n").length);
    const body = /^(export|declare) /m.test(code) ? code : `${code.replace(IMPORTS, "$& async function example() {")}}`;
    return { page, source: `${above}${body}\n${declarations}\nexport {};\n` };
  });
}

const docs = readdirSync("docs", { recursive: true }).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const given = process.argv.slice(2);
const examples = (given.length > 0 ? given : ["README.md", ...docs]).flatMap(examplesOf);
if (examples.length === 0) throw new Error("Found no TypeScript example.");

const compilerOptions = {
  target: "ESNext",
  module: "NodeNext",
  types: ["node"],
  strict: true,
  allowImportingTsExtensions: true,
  skipLibCheck: true,
  noEmit: true,
};
const files = {
  "tsconfig.json": JSON.stringify({ compilerOptions }),
  "context.d.ts": 'declare const ctx: import("longhaul").Context;',
  "agents.d.ts": 'declare module "*.ts" { const agent: import("longhaul").Agent; export default agent; }',
  ...Object.fromEntries(examples.map(({ source }, index) => [`example-${index}.ts`, source])),
};

// Inside the package, "longhaul" resolves through its own `exports`, as it does for users.
const dir = mkdtempSync(".examples-");
try {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content);
  const tsc = spawnSync("node_modules/.bin/tsc", ["-p", dir, "--pretty", "false"], { encoding: "utf8" });
  if (tsc.error) throw tsc.error;
  const problems = tsc.stdout.replace(/^\S*example-(\d+)\.ts/gm, (_, index) => examples[index].page) + tsc.stderr;
  console.log(tsc.status === 0 ? `All ${examples.length} examples compile.` : problems);
  process.exitCode = tsc.status ?? 1;
} finally {
  rmSync(dir, { recursive: true });
}
