// Reading requests and writing replies.
import { readdir, readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname, join } from "node:path";
import type { z } from "zod";
import { ApiError, REPLY_HEADER } from "../api.js";

/** A request's JSON object, of which nothing is believed until it has been checked. */
export class Body {
  private constructor(private readonly fields: Record<string, unknown>) {}

  static async read(request: IncomingMessage, mostBytes: number): Promise<Body> {
    // Another site's page cannot send this type without a preflight, and none is ever granted.
    if (request.headers["content-type"]?.split(";")[0] !== "application/json") {
      throw new ApiError(415, "The body must be application/json.");
    }
    const checkSize = (size: number) => {
      if (size > mostBytes) throw new ApiError(413, `The body is over ${String(mostBytes)} bytes.`);
    };
    checkSize(Number(request.headers["content-length"] ?? 0));
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of request as AsyncIterable<Buffer>) {
      checkSize((size += chunk.length));
      chunks.push(chunk);
    }
    try {
      return new Body({ ...(JSON.parse(Buffer.concat(chunks).toString()) as object) });
    } catch {
      throw new ApiError(400, "The body is not JSON.");
    }
  }

  /** The whole of it, by a schema. */
  parse<Request>(schema: z.ZodType<Request>): Request {
    const { data, error } = schema.safeParse(this.fields);
    if (!error) return data;
    const [issue] = error.issues;
    throw new ApiError(400, `${issue?.path.join(".") ?? ""}: ${issue?.message ?? ""}`);
  }

  text(field: string, pattern?: RegExp): string {
    const value = this.fields[field];
    if (typeof value === "string" && (!pattern || pattern.test(value))) return value;
    throw new ApiError(400, `${field} is missing or malformed.`);
  }

  id(field: string): string {
    return this.text(field, /^[\w-]{1,64}$/);
  }

  /** An int64 that is not negative, in decimal. */
  count(field: string): string {
    return this.text(field, /^(0|[1-9]\d{0,17})$/);
  }
}

export interface Content {
  type: string;
  data: string | Buffer;
  /** Its URL holds its hash, so a browser may keep it for good. */
  isFixed?: boolean;
}

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
  ".wasm": "application/wasm",
};

/** The built page, by URL. It is read once, so no request ever names a path on disk. */
export async function readPage(folder: string): Promise<Map<string, Content>> {
  const page = new Map<string, Content>();
  for (const name of await readdir(folder)) {
    const type = TYPES[extname(name)];
    if (!type) continue;
    const data = await readFile(join(folder, name));
    const isFixed = name !== "index.html";
    page.set(isFixed ? `/${name}` : "/", { type, data, isFixed });
  }
  return page;
}

export const json = (value: unknown): Content => ({
  type: "application/json",
  data: JSON.stringify(value),
});

export function send(response: ServerResponse, status: number, content: Content): void {
  const { type, data, isFixed } = content;
  response.writeHead(status, {
    [REPLY_HEADER]: "1",
    "content-type": type,
    "content-length": Buffer.byteLength(data),
    "cache-control": isFixed ? "max-age=31536000, immutable" : "no-store",
    "x-content-type-options": "nosniff",
    "content-security-policy":
      "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
      "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  });
  response.end(data);
}
