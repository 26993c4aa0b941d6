import { A2AError, MAX_PAGE_SIZE } from "@longhaul/protocol";
import { z } from "zod";

/** The query parameters with which an operator pages through a list. */
export const pageFields = {
  pageSize: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(50),
  pageToken: z.string().optional(),
};

export function writePageToken(position: object): string {
  return Buffer.from(JSON.stringify(position)).toString("base64url");
}

export function readPageToken<Position>(token: string, schema: z.ZodType<Position>): Position {
  try {
    return schema.parse(JSON.parse(Buffer.from(token, "base64url").toString()));
  } catch {
    throw new A2AError(
      "INVALID_PARAMS",
      "pageToken is not valid. Send the nextPageToken of the previous page, unchanged.",
    );
  }
}
