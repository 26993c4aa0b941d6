import type { Overview } from "@longhaul/operations";
import type { ReactNode } from "react";
import { Area, Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { hourAndMinute } from "../ui/format.ts";
import { Card } from "../ui/layout.tsx";

type Point = Overview["points"][number];

export interface Series {
  key: Exclude<keyof Point, "at">;
  name: string;
  /** One of the style sheet's colours. */
  color: string;
}

interface ChartProps {
  title: string;
  /** What is counted, or what a chart with no data says. */
  unit: string;
  empty: string;
  shape: "bars" | "lines" | "area";
  points: Point[];
  series: Series[];
  format?(value: number): string;
}

const compact = new Intl.NumberFormat(undefined, { notation: "compact" }).format;
const clock = (at: unknown): string => hourAndMinute.format(Date.parse(String(at)));
const localTime = (at: string): number => Date.parse(at) - new Date(at).getTimezoneOffset() * 60_000;
const AXIS = { axisLine: false, tickLine: false, tick: { fill: "var(--muted)", fontSize: 11 } };

export function Chart({ title, unit, empty, shape, points, series, format }: ChartProps): ReactNode {
  const isEmpty = points.every((point) => series.every(({ key }) => !point[key]));
  // A sixth of the period apart, at round times.
  const stepMs = Date.parse(points[1]?.at ?? "") - Date.parse(points[0]?.at ?? "");
  const ticks = points.map(({ at }) => at).filter((at) => localTime(at) % ((stepMs * points.length) / 6) < stepMs);
  const legend = (
    <span className="legend">
      {series.length > 1 &&
        series.map(({ name, color }) => (
          <span key={name}>
            <i style={{ background: `var(--${color})` }} /> {name}
          </span>
        ))}
      <span>{unit}</span>
    </span>
  );
  return (
    <Card title={title} aside={legend}>
      <div className="chart">
        {isEmpty ? (
          <p className="muted">{empty}</p>
        ) : (
          <ComposedChart
            responsive
            width="100%"
            height="100%"
            data={points}
            aria-label={`${title}. The arrow keys read it.`}
            barCategoryGap="18%"
          >
            <CartesianGrid vertical={false} stroke="var(--line)" />
            <XAxis {...AXIS} dataKey="at" ticks={ticks} tickFormatter={clock} minTickGap={16} />
            <YAxis {...AXIS} width={52} tickCount={4} allowDecimals={false} tickFormatter={format ?? compact} />
            <Tooltip
              isAnimationActive={false}
              cursor={{ stroke: "var(--edge)" }}
              contentStyle={{ background: "var(--surface)", border: "1px solid var(--edge)", borderRadius: 8 }}
              itemStyle={{ color: "var(--text)", padding: 0 }}
              labelFormatter={clock}
              formatter={(value) => (format ? format(Number(value)) : Number(value).toLocaleString())}
            />
            {series.map(({ key, name, color }) => {
              const paint = `var(--${color})`;
              const common = { dataKey: key, name, isAnimationActive: false };
              if (shape === "bars") return <Bar key={key} {...common} stackId="all" fill={paint} />;
              if (shape === "area")
                return (
                  <Area
                    key={key}
                    {...common}
                    type="step"
                    stroke={paint}
                    strokeWidth={1.5}
                    fill={paint}
                    fillOpacity={0.15}
                  />
                );
              return (
                <Line
                  key={key}
                  {...common}
                  type="linear"
                  stroke={paint}
                  strokeWidth={1.5}
                  dot={{ r: 1, fill: paint }}
                />
              );
            })}
          </ComposedChart>
        )}
      </div>
    </Card>
  );
}
