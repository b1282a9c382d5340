// The bank, equipment, combat and the trader, in Chromium against the real service.
import assert from "node:assert/strict";
import { it } from "node:test";
import { eachWay, eventually, grant, hill, Visit } from "./visit.mjs";

const made = hill();

const details = (visit, title) => (visit.way.isPhone ? visit.dialog : visit.card(title));
const sees = (within, text) => within.getByText(text).first().waitFor();

async function stored(visit, check) {
  await visit.pass(10_000);
  await visit.stored(check);
}

eachWay((way) => {
  const open = (name, goods) => Visit.open(made, way, `${name}${way.width}`, goods);

  it("the bank filters, sells, opens and grows, and no stack ever moves", async () => {
    const goods = { coins: 500, "iron-ore": 30, "birds-nest": 2, "miners-cape": 3, trout: 4 };
    const visit = await open("banker", goods);
    const { page } = visit;
    await visit.go("Bank");
    await sees(page, "5 of 30 slots"); // With the sword that every newcomer gets.
    const names = () => page.getByRole("option").locator("bdi").allTextContents();
    const order = await names();

    await visit.press("Food");
    await eventually(async () => assert.deepEqual(await names(), ["Cooked trout"]));
    await visit.press("All", visit.card("Stacks"));
    await visit.type("Search", "IRON");
    await eventually(async () => assert.deepEqual(await names(), ["Iron ore"]));
    await page.keyboard.press("Escape");
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.press("Backspace");

    await visit.choose("Stacks", "Iron ore");
    await visit.type("How many", 122);
    await page.getByRole("alert").getByText("At most 30").waitFor();
    assert.ok(await page.getByRole("button", { name: "Sell 122" }).isDisabled());
    await visit.type("How many", 12);
    await visit.press("Sell 12 for 132 coins");
    await visit.press("All", details(visit, "Iron ore"));
    await visit.press("Sell 18 for 198 coins");
    await visit.leaveDetails();

    await visit.choose("Stacks", "Miner's cape");
    await visit.press("All", details(visit, "Miner's cape"));
    await visit.press("Sell 3 for 1,800 coins");
    await sees(visit.dialog, "Sell 3 × Miner's cape?");
    await visit.press("Cancel");
    await visit.leaveDetails();

    await visit.choose("Stacks", "Bird's nest");
    await visit.press("Open 1");
    await visit.notice("Opened 1 × Bird's nest");
    await visit.leaveDetails();

    // Copper comes first in the pack, and the iron has run out.
    await grant(made.world, visit.name, { "copper-ore": 1 });
    await visit.press("Buy a slot 500 coins");
    await visit.press("Buy", visit.dialog);
    await stored(visit, ({ coins, bank, slotsBought }) =>
      assert.deepEqual([coins, bank["miners-cape"], slotsBought], ["330", "3", "1"]),
    );
    await visit.tile("Copper ore").waitFor();
    assert.deepEqual((await names()).slice(0, order.length), order);
    await visit.press("Buy a slot 590 coins");
    await visit.notice("The next bank slot costs 590 coins, and the purse has 330.");
    await visit.fits();
    await visit.close();
  });

  it("gear shows the change that it would make, and goes on and comes off", async () => {
    const goods = { "iron-sword": 1, "aether-pick": 1 };
    const visit = await open("dandy", goods);
    const { page } = visit;
    await visit.go("Equipment");
    await visit.choose("Worn", "Weapon");
    await sees(visit.row("Copper sword"), "+10 attack, +4 strength.");
    await sees(visit.row("Iron sword"), "Iron sword needs Combat level 10.");
    await visit.press("Wear Copper sword");
    await stored(visit, ({ worn }) => assert.equal(worn.weapon, "copper-sword"));
    await visit.press("Take off");
    await visit.leaveDetails();

    await visit.choose("Toolbelt", "Pickaxe");
    // 17 xp a cycle in 15 ticks, not 22, and a tenth more from Tharok.
    await sees(page, "+14,280 xp an hour at Copper vein.");
    await visit.press("Wear Aether pick");
    await visit.leaveDetails();
    await visit.tile("Aether pick").waitFor();
    await stored(visit, ({ worn }) =>
      assert.deepEqual([worn.weapon, worn.pickaxe], ["", "aether-pick"]),
    );
    await visit.close();
  });

  it("a fight is fed, blessed, weighed up and logged", async () => {
    const visit = await open("fighter", { minnow: 20, "thyme-sprig": 3, "copper-helm": 1 });
    const { page } = visit;
    await visit.go("Bank");
    await visit.choose("Stacks", "Copper helm");
    await visit.press("Wear");
    await visit.leaveDetails();
    await visit.go("Combat");
    await sees(visit.card("The ferryman"), "A death could destroy your Copper helm.");

    await visit.press("Fight Adder");
    await sees(visit.dialog, "It will kill you unless you have food");
    await visit.press("Cancel");
    await visit.press("Choose food");
    await visit.press(/^Use .*innow/);
    await visit.press("50%");
    await sees(visit.row("Adder"), "Safe");
    await visit.press("Eat");
    await visit.notice("The hero is at full health.");
    await visit.press("Choose offering");
    await visit.press(/^Use Thyme/);
    await visit.press("Burn");
    await sees(visit.card("Favour"), "6 s of fighting");
    await visit.press(page.getByRole("switch", { name: "Leave the road open" }));
    await visit.press(page.getByRole("switch", { name: /^Pay him/ }));

    await visit.press("Odds and drops of Hill goat");
    await sees(visit.dialog, "70%, up to 4");
    await sees(visit.dialog, "Goat hide");
    await visit.press("Fight", visit.dialog);
    await sees(visit.dialog, "you would fall in about");
    await visit.press("Fight anyway");
    await visit.card("The fight").getByRole("group", { name: "Hill goat" }).waitFor();
    await eventually(async () => {
      await visit.pass(5000);
      assert.match(await visit.card("Kill log").innerText(), /Hill goat falls/);
    });
    await visit.press("Odds and drops of Quarry rat");
    await visit.press(page.getByRole("switch", { name: /^Stop after/ }));
    await visit.press("Queue", visit.dialog);
    await sees(visit.card("Queue"), "100 cycles");
    await stored(visit, ({ combat, road, queue }) =>
      assert.deepEqual(
        [combat.food, combat.eatAtBp, combat.payFerryman, road.open, queue[0]?.activity],
        ["minnow", "5000", false, true, "quarry-rat"],
      ),
    );
    await visit.press("Stop", visit.card("The fight"));
    await visit.press("About Combat");
    await sees(visit.dialog, "will not fight without marks");
    if (way.keys && way.isPhone) {
      const body = visit.dialog.locator(".body");
      await visit.reach(body);
      await page.keyboard.press("End");
      await eventually(async () => assert.ok(await body.evaluate(({ scrollTop }) => scrollTop)));
    }
    await visit.fits();
    await visit.close();
  });

  it("marks are inscribed and cast, javelins are thrown, and a death is paid for", async () => {
    const goods = { "copper-ore": 9, ash: 9, "pine-staff": 1, "copper-javelin": 50, coins: 999 };
    const visit = await open("caster", goods);
    const wear = async (name) => {
      await visit.go("Bank");
      await visit.choose("Stacks", name);
      await visit.press("Wear");
      await visit.leaveDetails();
    };
    const until = (check) =>
      eventually(async () => {
        await visit.pass(10_000);
        check((await made.world.stored(visit.name)).state);
      });
    await wear("Pine staff");
    await visit.go("Combat");
    await visit.press("Odds and drops of Hill goat");
    await sees(visit.dialog.locator(".bad"), "marks");
    await visit.press("Close");
    await visit.go("Sorcery");
    await visit.press("Start Copper marks");
    await until(({ bank }) => assert.ok(bank["copper-mark"] >= 20));
    await wear("Copper mark");
    await visit.go("Combat");
    await sees(visit.page, "Your weapon trains Sorcery.");
    await visit.press("Fight Hill goat");
    await until(({ stats }) => assert.ok(stats.cast > 0));
    await visit.press("Stop", visit.card("The fight"));

    await wear("Copper sword");
    await wear("Copper javelin");
    await visit.go("Combat");
    await visit.press("Fight Adder");
    await visit.press("Fight anyway");
    await until(({ stats }) => assert.ok(stats.thrown > 0 && stats.deaths > 0));
    await sees(visit.card("Kill log"), /the ferryman took \d+ coins, and spared/);
    await visit.close();
  });

  it("the trader names each price and obstacle, and asks before he takes coins", async () => {
    const visit = await open("buyer", { coins: 125_000 });
    await visit.go("Trader");
    await sees(visit.card("Lamp oil"), "Lamp oil needs Lamp first.");
    await visit.press("Buy 25,000 coins");
    await visit.press("Buy", visit.dialog);
    await sees(visit.page, "You get up to 16 h");
    await sees(visit.card("Lamp oil"), "Lamp oil costs 200,000 coins, and the purse has 100,000.");
    await visit.press("Buy 100,000 coins");
    await sees(visit.dialog, "Ends your oath to Tharok");
    await visit.press("Buy", visit.dialog);
    await stored(visit, ({ god, coins }) => assert.deepEqual([god, coins], ["", "0"]));
    await visit.close();
  });
});
