// Runs one ES module in Node, JavaScriptCore, SpiderMonkey and Chromium.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { promisify } from "node:util";
import { launch } from "../../viewer/test/browser.mjs";

const RUN = `import main from "./main.mjs";
(globalThis.print ?? console.log)(JSON.stringify(main()));`;

async function inChromium(files) {
  const server = createServer((request, response) => {
    const file = files[request.url.slice(1)];
    response.setHeader("content-type", file === undefined ? "text/html" : "text/javascript");
    response.setHeader("content-security-policy", "script-src 'self'");
    response.end(file ?? "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  let browser;
  try {
    browser = await launch();
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return await page.evaluate(`import("/main.mjs").then((m) => JSON.stringify(m.default()))`);
  } finally {
    await browser?.close();
    server.close();
  }
}

/**
 * `files` holds modules' texts by name, and they may import one another. The default export of
 * `main.mjs` is a function. This gives its result, which must be JSON, by the engine's name.
 */
export async function inEveryEngine(files) {
  const folder = mkdtempSync(join(tmpdir(), "reprise-engines-"));
  const inShell = async (program, ...flags) => {
    const options = { cwd: folder, maxBuffer: 1 << 28 };
    try {
      return (await promisify(execFile)(program, [...flags, "./run.mjs"], options)).stdout;
    } catch (error) {
      const why = error.code === "ENOENT" ? "is missing; `scripts/web test` installs it" : "failed";
      throw new Error(`${program} ${why}\n${error.stdout}${error.stderr}`, { cause: error });
    }
  };
  try {
    const all = { ...files, "run.mjs": RUN, "package.json": '{"type":"module"}' };
    for (const [name, text] of Object.entries(all)) writeFileSync(join(folder, name), text);
    const [node, javascriptcore, spidermonkey, chromium] = (
      await Promise.all([
        inShell(process.execPath),
        inShell("jsc", "-m"),
        inShell("js102", "-m"),
        inChromium(files),
      ])
    ).map((text) => JSON.parse(text));
    return { node, javascriptcore, spidermonkey, chromium };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
