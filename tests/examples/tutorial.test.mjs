// Follows docs/typescript.md from an empty folder, with nothing but what the page shows. On the way it
// tries the project that `reprise init` makes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../web/viewer/test/browser.mjs";
import { blocksOf, commandsOfReadme, follow, home, openPage, read, shell } from "./studio.mjs";

const tutorial = read(root, "docs/typescript.md");
shell(home, blocksOf(tutorial)[0].text);

test("a new project does what its README says, and its page keeps its save", async (t) => {
  shell(home, "cp -a orchard fresh");
  const folder = join(home, "fresh");
  // The tutorial has just run the first two.
  const commands = commandsOfReadme(folder).replace("npm install\nnpm test\n", "");
  assert.match(shell(folder, commands), /^accepted/m);
  assert.match(read(folder, ".gitignore"), /node_modules/);

  const page = await openPage(t, folder);
  const picture = page.locator("#picture");
  await page.getByRole("button", { name: "better rod" }).click({ force: true });
  await page.getByText("No: not enough coins.").waitFor();

  await page.clock.setFixedTime(600_000);
  await page.getByRole("button", { name: "better rod" }).click();
  await picture.getByText("level 2").waitFor();
  const before = await picture.textContent();
  await page.reload();
  await picture.getByText(before, { exact: true }).waitFor();

  await t.test("and shares it with a second window", async () => {
    const other = await page.context().newPage();
    await other.goto(page.url());
    await other.getByRole("button", { name: "better rod" }).click();
    await picture.getByText("level 3").waitFor();
    await other.close();
    await page.reload();
    await picture.getByText("level 3").waitFor();
  });

  await t.test("and writes over no save that a full storage cannot set aside", async () => {
    const other = await page.context().newPage();
    await other.addInitScript(() => {
      // Storage of its own, with room for one key.
      const kept = (window.kept = { orchard: "of other rules" });
      Storage.prototype.getItem = (key) => kept[key];
      Storage.prototype.setItem = (key, text) => {
        if (!kept[key]) throw new DOMException("it is full", "QuotaExceededError");
        kept[key] = text;
      };
    });
    await other.goto(page.url());
    await other.getByText("level 1").first().waitFor();
    await other.getByText("Your game is not being saved").waitFor();
    assert.deepEqual(await other.evaluate(() => window.kept), { orchard: "of other rules" });
    await other.close();
  });

  await t.test("and sets it aside when the content changes", async () => {
    shell(folder, `sed -i 's/The pond/The lake/' content/spots.json && npm run build`);
    await page.getByText("This is a new game").waitFor();
    const kept = await page.evaluate(() => Object.values(localStorage));
    assert.deepEqual(kept.map((text) => JSON.parse(text).save.state.rod).sort(), [1, 3]);
  });

  await t.test("and plays by the keys a game that offers no buttons", async () => {
    const press = `press: (_, __, keys) => (keys.pressed === "w" ? { type: "buy-rod" } : undefined),`;
    shell(
      folder,
      `sed -i 's/offers: {/others: {/; s/^  scores:/${press}&/' game.ts && npm run build`,
    );
    await page.getByRole("button").first().waitFor({ state: "detached" });
    await picture.getByText("level 1").waitFor();
    await page.keyboard.press("ArrowUp");
    await page.clock.setFixedTime(1_200_000);
    await picture.getByText("level 2").waitFor();
  });
});

test("a new project refuses a misspelt key, and its site keeps the rules' names", () => {
  shell(home, "cp -a orchard named");
  const folder = join(home, "named");
  const rules =
    "class Minnow {}\\nexport default defineGame({ keys: new Minnow().constructor.name,";
  shell(folder, `sed -i 's/^export default defineGame({/${rules}/' game.ts && npm run site`);
  assert.match(shell(folder, "cat dist/assets/*.js"), /"Minnow"/);

  shell(folder, `sed -i 's/"coins"/"coin": 1, &/' content/spots.json`);
  const start = "npm run build && reprise new orchard -o start.save --plugin game.js || true";
  assert.match(shell(folder, start), /Unrecognized key: "coin"/);
});

test("with no packages beside it, init says which to copy, and npm looks nowhere else", () => {
  const init = "cp usr/bin/reprise alone && ./alone init bare --language typescript";
  assert.match(shell(home, init), /no reprise-sdk-.*\.tgz yet.* Copy it to bare\/vendor\//);
  const { dependencies } = JSON.parse(read(home, "bare/package.json"));
  for (const name of ["sdk", "client"]) {
    assert.match(dependencies[`@reprise/${name}`], /^file:vendor\/reprise-\w+-[\d.]+\.tgz$/);
  }
});

test("the tutorial works as typed, and makes examples/orchard", async () => {
  const [made, example] = [join(home, "orchard"), join(root, "examples/orchard")];
  await follow(made, blocksOf(tutorial).slice(1));

  const differing = shell(example, "git ls-files --cached --others --exclude-standard")
    .trim()
    .split("\n")
    .filter((file) => !/^(README|\.gitignore|package\.json|golden\/)/.test(file))
    .filter((file) => read(made, file) !== read(example, file));
  assert.deepEqual(differing, []);
  shell(made, `reprise diff run.replay '${example}/golden/season-1.replay' --plugin season-1.js`);

  // She shook the hedge for three seconds, which brings down fewer than 100 ordinary apples.
  const { rulesVersion, state } = JSON.parse(read(made, "ada.json"));
  const [mantissa, exponent] = state.apples.$Decimal;
  assert.equal(rulesVersion, 2);
  assert.ok(mantissa * 10 ** exponent > 300, JSON.stringify(state));
});
