import { type Result, rounded, type Summary, summarise } from "./results.ts";

/** As Markdown. A ratio is the first system's median over this one's. */
export function tableOf(results: Result[]): string {
  const rows = results.flatMap((result) => {
    const systems = summarise(result);
    return systems.flatMap(([main, ...others], index) =>
      main ? [row(index === 0 ? result.title : "", main, index === 0 ? undefined : systems[0]?.[0], others)] : [],
    );
  });
  const header = ["Work", "System", "Median", "Least to most", "Ratio", "Also"];
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function row(title: string, main: Summary, first: Summary | undefined, others: Summary[]): string[] {
  const withUnit = ({ median, figure }: Summary): string => `${rounded(median)} ${figure}`;
  return [
    title,
    main.system,
    withUnit(main),
    `${rounded(main.least)} to ${rounded(main.most)}`,
    first ? `${rounded(first.median / main.median)}×` : "",
    others.map(withUnit).join("; "),
  ];
}
