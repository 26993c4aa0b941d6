import { uploadQuerySchema } from "@longhaul/http";
import { uploadSchema } from "@longhaul/operations";
import { z } from "zod";
import { type Endpoint, jsonAnswer } from "./endpoint.ts";
import { fieldsOf } from "./json-schemas.ts";

const TAG = "Files";
const BYTES = { "application/octet-stream": {} };

const linkQuerySchema = z.object({
  name: z.string().optional().describe("The file's name."),
  type: z.string().optional().describe("The file's media type."),
  expires: z.int().optional().describe("When the link stops working, in seconds since 1970."),
  signature: z.string().optional(),
});

export function fileEndpoints(): Endpoint[] {
  return [
    {
      method: "POST",
      path: "/files",
      id: "uploadFile",
      tag: TAG,
      summary: "Upload a file",
      description: "The body is the file, and `Content-Type` its media type. The answer serves as a message's part.",
      query: fieldsOf(uploadQuerySchema),
      body: "bytes",
      responses: { 201: jsonAnswer("The file is stored.", uploadSchema) },
    },
    {
      method: "GET",
      path: "/files/{folder}/{fileId}",
      id: "downloadFile",
      tag: TAG,
      summary: "Download a file",
      description:
        "A part's `url` leads here, and needs no credential until it expires. With no `signature`, the file's owner may download it at any time.",
      query: fieldsOf(linkQuerySchema),
      headers: ["range"],
      responses: {
        200: { description: "The file, as an attachment.", content: BYTES },
        206: { description: "The range that was asked for.", content: BYTES },
      },
    },
  ];
}
