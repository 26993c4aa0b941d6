// Builds the web console for browsers. Its libraries go into the bundle, so users of the package install none of them.
import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "dist/console";

/** The files of dist/console, as paths and texts. */
export async function bundleConsole() {
  const { outputFiles, metafile } = await build({
    entryPoints: ["main.tsx", "main.css", "icon.svg"].map((name) => `services/console/src/${name}`),
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    loader: { ".svg": "copy" },
    legalComments: "none",
    logLevel: "warning",
    metafile: true,
    write: false,
  });
  return [...outputFiles, { path: `${outdir}/licenses.txt`, text: licenses(metafile) }];
}

/** The licence of each library that has code in the bundle. */
function licenses({ outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`, "utf8"))].join(
      "\n\n",
    );
  });
  return notices.join(`\n${"-".repeat(80)}\n`);
}
