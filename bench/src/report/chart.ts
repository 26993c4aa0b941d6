import { type Result, rounded, type Summary, summarise } from "./results.ts";

const CHARTED = ["echo", "steps", "latency", "chunks"];
const PANEL = { width: 430, height: 150 };
const BAR = { left: 100, longest: 250, pitch: 24, height: 16 };

/** One panel of bars for each headline work. It reads on a light page and on a dark one. */
export function chartOf(results: Result[]): string {
  const panels = CHARTED.flatMap((id) => results.filter((result) => result.id === id)).map((result, index) => {
    const [x, y] = [(index % 2) * PANEL.width, Math.floor(index / 2) * PANEL.height];
    return `<g transform="translate(${x + 12} ${y + 24})">\n${panel(result)}\n</g>`;
  });
  const size = `width="${2 * PANEL.width}" height="${Math.ceil(panels.length / 2) * PANEL.height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">
<title>Longhaul beside its peers</title>
<rect width="100%" height="100%" rx="8" fill="#f6f8fa"/>
${panels.join("\n")}
</svg>
`;
}

function panel(result: Result): string {
  const mains = summarise(result).flatMap((figures) => figures.slice(0, 1));
  const scale = BAR.longest / Math.max(...mains.map(({ median }) => median));
  const unit = mains[0]?.figure ?? "";
  const heading = `<tspan font-weight="600">${result.title}:</tspan> ${unit}${unit.endsWith("ms") ? ", less is better" : ""}`;
  return [`<text>${heading}</text>`, ...mains.map((summary, index) => bar(summary, index, scale))].join("\n");
}

function bar({ system, median }: Summary, index: number, scale: number): string {
  const [top, width] = [14 + index * BAR.pitch, Math.max(1, Math.round(median * scale))];
  const colour = index === 0 ? "#2563eb" : "#9ca3af";
  const label = (x: number, text: string): string => `<text x="${x}" y="${top + 13}">${text}</text>`;
  const box = `<rect x="${BAR.left}" y="${top}" width="${width}" height="${BAR.height}" rx="2" fill="${colour}"/>`;
  return label(0, system) + box + label(BAR.left + width + 6, rounded(median));
}
