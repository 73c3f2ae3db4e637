import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const PORT = Number(process.env.B6700_TEST_PORT ?? 46700);
/** The site is served from a folder, as GitHub Pages would serve it. */
const FOLDER = "/a/course/";

/** The browser named by CHROMIUM, or one on the path, or else Playwright's own. */
const chromium =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/native.ts",
  projects: [
    { name: "uses", testIgnore: "budgets.spec.ts" },
    { name: "budgets", testMatch: "budgets.spec.ts", dependencies: ["uses"], fullyParallel: false },
  ],
  fullyParallel: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${PORT}${FOLDER}`,
    viewport: { width: 1280, height: 720 },
    serviceWorkers: "block",
    launchOptions: { executablePath: chromium, args: ["--disable-gpu"] },
  },
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${FOLDER}`,
    url: `http://127.0.0.1:${PORT}${FOLDER}`,
  },
});
