// Compiles the machine to WebAssembly, and writes the module with its bindings to generated/.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const cargo = (...words) => execFileSync("cargo", words, { stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" });
const TARGET = "wasm32-unknown-unknown";

cargo("build", "--package", "b6700-web", "--profile", "web", "--target", TARGET);
const { target_directory: folder } = JSON.parse(cargo("metadata", "--format-version", "1", "--no-deps"));
// The generator runs for a second or two, so to optimise it would cost far more than it saved.
const generator = ["--package", "b6700-bindgen", "--features", "generator", "--config", "profile.web.opt-level=0"];
const module = join(folder, TARGET, "web", "b6700_web.wasm");
cargo("run", "--profile", "web", ...generator, "--", module, join(import.meta.dirname, "generated"));
