import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { basename, dirname } from "node:path";
import { buildSync } from "esbuild";
import { built } from "../processes.ts";

interface Frame {
  name: string;
  value: number;
  children: Frame[];
}

/** Writes PATH.html, a page that needs nothing else, and PATH.cpuprofile for a browser's developer tools. */
export function writeFlameGraph(path: string, profile: Profiler.Profile): void {
  const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
  const frameOf = ({ callFrame, hitCount = 0, children = [] }: Profiler.ProfileNode): Frame => {
    const frames = children.flatMap((id) => nodes.get(id) ?? []).map(frameOf);
    const name = `${callFrame.functionName || "(anonymous)"} ${basename(callFrame.url)}`;
    return { name, value: frames.reduce((sum, { value }) => sum + value, hitCount), children: frames };
  };
  const [root] = profile.nodes.slice(0, 1).map(frameOf);

  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.cpuprofile`, JSON.stringify(profile));
  writeFileSync(
    `${path}.html`,
    `<!doctype html><meta charset="utf-8"><title>${basename(path)}</title>
<style>${readFileSync(built("../node_modules/d3-flame-graph/dist/d3-flamegraph.css"))}</style><div id="graph"></div>
<script>const root = ${JSON.stringify(root).replaceAll("<", "\\u003c")};</script>
<script>${viewer()}</script>`,
  );
}

function viewer(): string | undefined {
  const contents = `import flamegraph from "d3-flame-graph";
import { select } from "d3-selection";
select("#graph").datum(root).call(flamegraph().width(innerWidth - 40).sort(true));`;
  const stdin = { contents, resolveDir: built(".") };
  return buildSync({ stdin, bundle: true, minify: true, write: false, outfile: "viewer.js" }).outputFiles[0]?.text;
}
