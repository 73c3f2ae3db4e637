import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { b6700 } from "./native";
import { Site, expect, test } from "./site";

const screen = (site: Site) => site.page.locator(".xterm-rows");

async function boot(site: Site) {
  await site.open();
  await site.press("Console");
  await expect(screen(site)).toContainText(">");
}

test("a file made with CANDE lasts, and its pack goes to the command line and back", async ({ site, page }, info) => {
  await boot(site);
  await page.keyboard.type("make answer\n100 outinteger(1, 6 * 7x");
  await page.keyboard.press("Backspace");
  await page.keyboard.type(")\n50 begin\n200 end\nsave\n");
  await expect(screen(site)).toContainText("3 lines, saved");
  await boot(site);
  await page.keyboard.type("run answer\n");
  await expect(screen(site)).toContainText(/BOJ answer\s*42/);

  mkdirSync(info.outputDir, { recursive: true });
  const pack = join(info.outputDir, "my.pack");
  writeFileSync(pack, await site.download("Pack", "Download"));
  expect(b6700(info.outputDir, ["boot", "--disk", pack], "run answer\nget answer\nsave as native\n")).toContain("42");

  const changed = readFileSync(pack);
  await site.upload("Pack", "Boot with", "cut.pack", changed.subarray(0, 700));
  await expect(site.notices).toContainText("truncated pack");
  await site.upload("Pack", "Boot with", "my.pack", changed);
  await expect(screen(site)).toContainText(/switched off[^]*>/);
  await page.locator(".xterm").click();
  await page.keyboard.type("files\n");
  await expect(screen(site)).toContainText("native.alg");
});

test("an endless job is broken into, and a second tab cannot take the pack", async ({ site, page, context }) => {
  await boot(site);
  await page.keyboard.type('make flood\n1 begin l: outstring(1, "more\\n"); goto l end\nrun\n');
  await expect(screen(site)).toContainText(/(more\s*){20}/);
  await page.keyboard.press("Control+c");
  await expect(screen(site)).toContainText(/flood[^]*>\s*$/);

  await site.press("Debug");
  await expect(site.status).toContainText("a copy of the machine");
  expect(await site.command("tasks")).toMatch(/controller.*waiting for the keyboard/);
  await site.press("Console");

  const second = new Site(await context.newPage());
  await second.open();
  await second.press("Console");
  await expect(screen(second)).toContainText("in use in another tab");
  await site.press("Switch off");
  await expect(site.button("Boot")).toBeVisible();
  await second.press("Boot");
  await expect(screen(second)).toContainText(">");
});
