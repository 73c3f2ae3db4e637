// Files on their way to and from the user's computer.

import { notify } from "../page/notices";

export function download(name: string, contents: string | Uint8Array | Blob) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents as BlobPart], { type: "application/octet-stream" }));
  link.download = name.split("/").pop() ?? name;
  link.click();
  // The browser reads the contents some time after the click.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Asks for files, and hands over each that can be read and is no larger than the limit. */
export function upload(
  { mostMegabytes, multiple = false }: { mostMegabytes: number; multiple?: boolean },
  take: (name: string, bytes: Uint8Array) => unknown,
) {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple });
  const read = async (file: File) => {
    if (file.size > mostMegabytes << 20) throw new Error(`it is larger than ${mostMegabytes} MB`);
    await take(file.name, new Uint8Array(await file.arrayBuffer()));
  };
  picker.addEventListener("change", () => {
    for (const file of picker.files ?? []) {
      read(file).catch((error: Error) => notify(`${file.name} was not opened: ${error.message}.`, "problem"));
    }
  });
  picker.click();
}

/** A source as the command line would read it: UTF-8, or UTF-16 if its byte-order mark says so. */
export function decodeSource(bytes: Uint8Array): string {
  const mark = bytes.subarray(0, 2).join();
  const encoding = mark === "255,254" ? "utf-16le" : mark === "254,255" ? "utf-16be" : "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
  } catch {
    // It is refused below, as a file with a zero byte is.
  }
  throw new Error("it is not text in UTF-8");
}
