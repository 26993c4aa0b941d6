import { readFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { dirname, extname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { BuildFailure, Loader, Message, Plugin } from "esbuild";

const SOURCE_FILE = /\.[cm]?[jt]sx?$/;
const LOADERS: Record<string, Loader> = { ".ts": "ts", ".mts": "ts", ".cts": "ts", ".tsx": "tsx", ".jsx": "jsx" };

/** Leaves installed packages to Node, by absolute path, so that they load once and the bundle can lie anywhere. */
const installedPackages: Plugin = {
  name: "installed-packages",
  setup(bundler): void {
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
      if (pluginData === installedPackages || isBuiltin(path)) return undefined;
      // An agent gets the Longhaul that runs it, whether its folder has another copy or none.
      const file = /^longhaul($|\/)/.test(path)
        ? fileURLToPath(import.meta.resolve(path))
        : await bundler
            .resolve(path, { kind, importer, resolveDir, pluginData: installedPackages })
            .then((found) => (/[\\/]node_modules[\\/].*\.([cm]?js|node)$/.test(found.path) ? found.path : undefined));
      if (file === undefined) return undefined;
      return { path: kind.startsWith("require") ? file : pathToFileURL(file).href, external: true };
    });
  },
};

/** Reports each file that is read, and lets it find its neighbours through import.meta.url as if it ran in place. */
function localFiles(onFile: (path: string) => void): Plugin {
  return {
    name: "local-files",
    setup(bundler): void {
      bundler.onLoad({ filter: /./, namespace: "file" }, async ({ path }) => {
        onFile(path);
        if (!SOURCE_FILE.test(path)) return undefined;
        const source = await readFile(path, "utf8");
        if (!/import\.meta|__dirname|__filename/.test(source)) return undefined;
        const place = JSON.stringify({ url: pathToFileURL(path).href, dirname: dirname(path), filename: path });
        // On the first line, so that line numbers hold.
        const contents = `const __place = ${place};${source.replace(/^\uFEFF?#!/, "//")}`;
        return { contents, loader: LOADERS[extname(path)] ?? "js" };
      });
    },
  };
}

function isBuildFailure(error: unknown): error is BuildFailure {
  return error instanceof Error && "errors" in error;
}

function describe({ location, text }: Message): string {
  return location?.file.startsWith("<") === false ? `${location.file}:${location.line}: ${text}` : text;
}

/**
 * Compiles agent files and their local imports into one ES module, whose default export lists a loader for each file.
 * Node 20 can neither run TypeScript nor forget a module, and a fresh bundle answers both.
 */
export async function bundleAgents(files: string[], outfile: string, onFile: (path: string) => void): Promise<void> {
  // Imported late, since most commands compile nothing.
  const { build } = await import("esbuild");
  const loaders = files.map((file) => `() => import(${JSON.stringify(resolve(file))})`);
  try {
    await build({
      stdin: { contents: `export default [${loaders.join(", ")}];`, resolveDir: process.cwd() },
      outfile,
      bundle: true,
      format: "esm",
      platform: "node",
      target: `node${process.versions.node}`,
      // Resolve packages as Node does, without the "module" condition and field that only bundlers know.
      conditions: [],
      mainFields: ["main"],
      keepNames: true,
      sourcemap: "inline",
      logLevel: "silent",
      banner: {
        js: `const require = process.getBuiltinModule("node:module").createRequire(${JSON.stringify(resolve("agent.js"))});`,
      },
      define: {
        "import.meta.url": "__place.url",
        "import.meta.dirname": "__place.dirname",
        "import.meta.filename": "__place.filename",
        __dirname: "__place.dirname",
        __filename: "__place.filename",
      },
      plugins: [installedPackages, localFiles(onFile)],
    });
  } catch (error) {
    if (!isBuildFailure(error)) throw error;
    throw new Error(`Could not load ${files.join(", ")}:\n${error.errors.map(describe).join("\n")}`);
  }
}
