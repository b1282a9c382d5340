// The storage in a real browser's IndexedDB.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch } from "../../viewer/test/browser.mjs";

test("no tab holds up a deletion, and the first to write after it is the owner", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    const path = fileURLToPath(new URL(`../dist${pathname}`, import.meta.url));
    return route.fulfill(pathname === "/" ? { contentType: "text/html", body: "" } : { path });
  });
  await page.goto("http://localhost/");
  const outcomes = await page.evaluate(async (module) => {
    const { browserStorage } = await import(module);
    const [one, other] = [browserStorage("ada"), browserStorage("ada")];
    await one.take("one");
    await other.take("other");
    await new Promise((resolve, reject) => {
      const onblocked = () => reject(new Error("the deletion is blocked"));
      Object.assign(indexedDB.deleteDatabase("reprise-sync"), { onsuccess: resolve, onblocked });
    });
    return [
      await other.put("other", "record", Uint8Array.of(1)),
      await one.put("one", "record", Uint8Array.of(2)),
      ...(await one.take("next")).record,
    ];
  }, "/storage.js");
  assert.deepEqual(outcomes, [true, false, 1]);
});
