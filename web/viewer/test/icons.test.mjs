// Which shapes and badges the idle game's things get, and how its swords are forged.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

async function source(name) {
  const file = fileURLToPath(new URL(`../src/games/idle/${name}.ts`, import.meta.url));
  return (await runnerImport(file)).module;
}

const { Pack } = await source("pack");
const { chooseGlyph, glyphOf, UNKNOWN } = await source("art/glyphs");
const { forge, swordGlyph, swordStats } = await source("art/sword");
const CONTENT = new URL("../../../sim/games/idle/content/", import.meta.url);
const game = { file: (name) => readFileSync(new URL(name, CONTENT), "utf8") };
const pack = new Pack(game);
const entries = (kind) => JSON.parse(game.file(`${kind}.json`)).filter(({ id }) => id);

describe("an icon", () => {
  it("is drawn for the very name that the shipped pack gives, with no guess", () => {
    const kinds =
      "items rocks trees waters patches monsters ambushers zones skills gods trader halls";
    for (const { icon } of kinds.split(" ").flatMap(entries))
      assert.equal(`reprise/${chooseGlyph(icon, "")}`, icon);
    for (const { id, glyph } of [...pack.all("recipes"), ...pack.signs()])
      assert.notEqual(glyphOf(glyph), glyphOf(UNKNOWN), id);
  });

  it("is guessed for another pack from the icon's words, the id's, and then the kind", () => {
    const cases = [
      ["lorc/broadsword", "copper-sword", "", "sword"],
      ["lorc/spears", "x", "", "spear"],
      ["lorc/wolf-head", "blight-wolf", "monster", "wolf"],
      ["delapouite/rock-golem", "x", "monster", "warden"],
      ["a/b", "wolf-pelt", "", "pelt"],
      ["a/b", "willow-grove", "tree", "willow-tree"],
      ["a/b", "x", "head", "helm"],
      ["", "constructor", "", "sack"],
    ];
    for (const [icon, id, kind, glyph] of cases)
      assert.equal(glyphOf(chooseGlyph(icon, id, kind)), glyphOf(glyph), `${icon} ${id}`);
  });

  it("has the badges that its entry earns", () => {
    assert.deepEqual(pack.activity("loose-scree").badges, ["quick"]);
    assert.deepEqual(pack.item("miners-cape").badges, ["boost"]);
    assert.deepEqual(pack.item("birds-nest").badges, ["opens"]);
    assert.deepEqual(pack.item("oak-logs").badges, []);
    const { glyph, badges } = pack.activity("burn-oak");
    assert.deepEqual([glyph, badges], ["oak-logs", ["burning"]]);
    const odd = new Pack({ file: () => '[{"id": "x", "badges": ["shiny", "cursed", 3]}]' });
    assert.deepEqual(odd.item("x").badges, ["cursed"]);
  });
});

describe("a sword", () => {
  const swords = Array.from({ length: 300 }, (_, i) => forge(`seed ${i}`));

  it("is the same for one seed, and seldom for two", () => {
    assert.deepEqual(forge("seed 7"), swords[7]);
    assert.ok(new Set(swords.map((sword) => JSON.stringify(sword))).size > 295);
    for (const sword of swords)
      assert.doesNotMatch(JSON.stringify(swordGlyph(sword)), /NaN|undefined/);
  });

  it("is stronger and slower for a longer or a broader blade", () => {
    for (const sword of swords) {
      for (const measure of ["length", "breadth"]) {
        const [less, more] = [sword, { ...sword, [measure]: sword[measure] + 2 }].map(swordStats);
        assert.ok(more.strength > less.strength && more.speed > less.speed);
      }
    }
  });

  it("keeps its parts when it is fitted to figures, and then has them", () => {
    const { blade, guard, grip, pommel } = forge("one");
    for (const stats of swords.map(swordStats)) {
      const fitted = forge("one", stats);
      assert.deepEqual(swordStats(fitted), stats);
      assert.deepEqual(fitted, { ...fitted, blade, guard, grip, pommel });
    }
  });

  it("of the shipped pack looks to be within a point or two of what it is", () => {
    const real = entries("items").filter(({ icon }) => icon === "reprise/sword");
    assert.equal(real.length, 7);
    for (const { id, stats } of real) {
      for (const [name, figure] of Object.entries(swordStats(pack.item(id).sword)))
        assert.ok(Math.abs(figure - (stats[name] ?? 0)) <= 2, `${id}: ${name} ${figure}`);
    }
  });
});
