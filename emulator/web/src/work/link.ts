// Links that hold a project and an instant of its run. All of it is after the `#`, so it is sent to no server.
//
// The form is `VERSION.DATA`, where DATA is JSON under gzip and base 64. The checksum of gzip shows up any damage.

import * as v from "valibot";
import { STEP_SIZES } from "../page/layout";
import { contentsSchema } from "./project";

const VERSION = 1;
/** A short link can unpack to any size, so unpacking stops here. */
const MOST_BYTES = 8 << 20;

const cycle = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const sharedSchema = v.object({
  contents: contentsSchema,
  instant: v.optional(v.object({ cycle, typed: v.array(v.tuple([cycle, v.nullable(v.string())])) })),
  view: v.string(),
  stepSize: v.picklist(STEP_SIZES),
});

export type Shared = v.InferOutput<typeof sharedSchema>;

export async function encodeLink(shared: Shared): Promise<string> {
  const packed = new Blob([JSON.stringify(shared)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws an error whose message is for the visitor. */
export async function decodeLink(text: string): Promise<Shared> {
  const [version, data = ""] = text.split(".");
  if (Number(version) > VERSION)
    throw new Error("This link is from a later release. Close this site's tabs, and open it again.");
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (one) => one.charCodeAt(0));
    return v.parse(sharedSchema, JSON.parse(await unpack(bytes)));
  } catch (cause) {
    throw new Error("This link is damaged or incomplete. Ask for it again, and copy the whole of it.", { cause });
  }
}

async function unpack(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; size <= MOST_BYTES;) {
    const { done, value } = await reader.read();
    if (done) return new Blob(parts).text();
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new Error("it is too large");
}
