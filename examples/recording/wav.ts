import { buffer } from "node:stream/consumers";
import { FatalError, type OpenFile } from "longhaul";

/** Where a WAV file's samples are. A frame is one sample of each channel. */
export interface Sound {
  start: number;
  end: number;
  rate: number;
  frameBytes: number;
}

/** Reads only the headers of the file's chunks. */
export async function findSound(file: OpenFile): Promise<Sound> {
  const read = (start: number, length: number): Promise<Buffer> => buffer(file.stream({ start, end: start + length }));
  const isWav = /^RIFF.{4}WAVE$/s.test((await read(0, 12)).toString("latin1"));
  let format: Buffer | undefined;
  for (let at = 12, chunks = 0; isWav && at + 8 <= file.size && chunks < 100; chunks++) {
    const header = await read(at, 8);
    const [name, length, start] = [header.toString("latin1", 0, 4), header.readUInt32LE(4), at + 8];
    if (name === "fmt ") format = await read(start, 16);
    if (name === "data" && format?.length === 16 && format.readUInt16LE(14) === 16) {
      const [rate, frameBytes] = [format.readUInt32LE(4), format.readUInt16LE(2) * 2];
      if (rate >= 100 && frameBytes > 0) return { start, end: Math.min(start + length, file.size), rate, frameBytes };
    }
    at = start + length + (length % 2);
  }
  throw new FatalError("The recording is not a WAV file with 16-bit samples.");
}

/** The peak and the RMS level of 16-bit samples, in dBFS. */
export function levels(samples: Buffer): [peak: string, rms: string] {
  let [peak, squares] = [0, 0];
  for (let at = 0; at + 1 < samples.length; at += 2) {
    const sample = Math.abs(samples.readInt16LE(at));
    peak = Math.max(peak, sample);
    squares += sample * sample;
  }
  const decibels = (level: number): string => (20 * Math.log10(Math.max(level, 1) / 32768)).toFixed(1);
  return [decibels(peak), decibels(Math.sqrt(squares / (samples.length / 2)))];
}
