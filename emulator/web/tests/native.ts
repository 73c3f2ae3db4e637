// The command line's binary, against which the site's results and files are compared.

import { execFileSync } from "node:child_process";

/** Playwright runs this once, before the tests. */
export default function build() {
  const messages = execFileSync("cargo", ["build", "--package", "b6700", "--message-format", "json"], {
    encoding: "utf8",
    maxBuffer: 64 << 20,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const artifacts = messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as { executable?: string | null });
  process.env.B6700_BINARY = artifacts.findLast((one) => one.executable)?.executable ?? "";
}

export function b6700(folder: string, words: string[], input = ""): string {
  return execFileSync(process.env.B6700_BINARY ?? "", words, { cwd: folder, input, encoding: "utf8", stdio: "pipe" });
}
