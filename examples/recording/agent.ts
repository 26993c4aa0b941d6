import { defineAgent, type Message, type Part } from "longhaul";
import { findSound, levels, type Sound } from "./wav.ts";

const ROWS_A_SECOND = 100;
/** A crash costs one stretch, and not the whole recording. */
const ROWS_A_STRETCH = 3000;

const fileIn = ({ parts }: Message): Part | undefined => parts.find((part) => part.url ?? part.raw);

const rowBytesOf = (sound: Sound): number => Math.round(sound.rate / ROWS_A_SECOND) * sound.frameBytes;

/** Holds one chunk at a time, and the start of a row that the next chunk completes. */
async function* measure(sound: Sound, start: number, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const rowBytes = rowBytesOf(sound);
  let [at, rest] = [start - sound.start, Buffer.alloc(0)];
  const takeRow = (): string => {
    const row = `${(at / sound.frameBytes / sound.rate).toFixed(2)},${levels(rest.subarray(0, rowBytes))}\n`;
    [at, rest] = [at + rowBytes, rest.subarray(rowBytes)];
    return row;
  };
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    yield Array.from({ length: Math.floor(rest.length / rowBytes) }, takeRow).join("");
  }
  if (rest.length >= sound.frameBytes) yield takeRow();
}

export default defineAgent({
  name: "recording",
  description: "Reports how loud a recording is, for every hundredth of a second.",
  skills: {
    measure: {
      description: "Measure a WAV file with 16-bit samples",
      examples: ["Measure my recording"],
      outputModes: ["text/csv"],
      async run(ctx) {
        const recording = fileIn(ctx.message) ?? fileIn((await ctx.ask("recording", "Send the recording.")).message);
        if (!recording) return ctx.reject("That message has no file.");

        const sound = await ctx.step("read header", async () => findSound(await ctx.files.open(recording)));
        const length = rowBytesOf(sound) * ROWS_A_STRETCH;
        const starts = Array.from(
          { length: Math.ceil((sound.end - sound.start) / length) },
          (_, index) => sound.start + index * length,
        );

        // Each step reads its own range and returns a file, so Redis holds only references.
        const pieces = await ctx.map(
          "measure",
          starts,
          async (start) => {
            const file = await ctx.files.open(recording);
            const samples = file.stream({ start, end: Math.min(start + length, sound.end) });
            return ctx.files.write(measure(sound, start, samples));
          },
          { concurrency: 1 },
        );

        async function* joined(): AsyncGenerator<string | Uint8Array> {
          yield "seconds,peak_dbfs,rms_dbfs\n";
          for (const piece of pieces) yield* (await ctx.files.open(piece)).stream();
        }
        const report = await ctx.step("write report", () =>
          ctx.files.write(joined(), { filename: "levels.csv", mediaType: "text/csv" }),
        );
        await ctx.artifact("report").end(report);
      },
    },
  },
});
