import assert from "node:assert/strict";
import { test } from "node:test";
import { halls } from "../dist/server/reprise.js";
import { MARKUP, neighbour } from "./neighbours.mjs";
import { eachWay, eventually, hill, Visit } from "./visit.mjs";

const made = hill();
/** The hearth's first tier. */
const GIFTS = {
  "Pine logs": ["pine-logs", 1500],
  "Oak logs": ["oak-logs", 600],
  Ash: ["ash", 400],
  "Copper bar": ["copper-bar", 300],
  "Goat hide": ["goat-hide", 200],
};

const door = (as, move, fields) =>
  as(halls.ChangeMembership, { move: `HALL_MOVE_${move}`, ...fields });

eachWay((way) => {
  const [n, name] = way.keys ? [2, "Bob"] : [1, "Ada"];

  test("a founder raises a room, and keeps the door", async () => {
    const { world } = made;
    const goods = { coins: 900, ...Object.fromEntries(Object.values(GIFTS)) };
    const visit = await Visit.open(made, way, name, goods);
    const { page, dialog } = visit;
    await visit.go("Hall");
    await visit.type("Its name", `Long Table ${n}`);
    await visit.press("Found it");

    await visit.press("Paint the mark");
    await visit.press("Shapes");
    await visit.press("Add a triangle");
    await visit.press("Save", dialog);
    await page.locator(".lintel .face polygon").waitFor();

    const hearth = visit.card("Hearth");
    const give = async (thing, qty) => {
      await visit.press(`Give ${thing}`, hearth);
      await visit.type(thing, qty, dialog);
      await page.keyboard.press("Enter");
    };
    await give("Ash", 150);
    await visit.card("Your cart").getByText("150 × Ash to the Hearth").waitFor();
    await visit.row("Ash", hearth).getByText("150 of 400").waitFor();
    assert.equal(await page.locator(".room").count(), 6);
    await visit.fits();
    await give("Ash", 2500);
    await dialog.getByRole("alert").getByText("At most 250").waitFor();
    await visit.press("All", dialog);
    await visit.press("Give 250 × Ash", dialog);
    for (const [thing, [, qty]] of Object.entries(GIFTS))
      if (thing !== "Ash") await give(thing, qty);
    await hearth.getByText("Tier 1 of 3").waitFor();
    await visit.row("1% more xp", hearth).getByText("Now").waitFor();
    await give("Coins", 700);
    await hearth.getByText("700 of 200,000").waitFor();

    const { hall } = await world.reprise.call(halls.GetHall, { player: name });
    const [wanted, unwanted] = [MARKUP + n, `Pest ${n}`];
    for (const guest of [wanted, unwanted])
      await door(await neighbour(world, guest), "ASK", { hall: hall.number });
    await world.signUp(`Friend ${n}`);
    await visit.press(/^Members/);
    await visit.type("Whom to invite", `friend ${n}`);
    await visit.press("Invite");
    const [atDoor, members] = [visit.card("At the door"), visit.card("Members")];
    await visit.row(`Friend ${n}`, atDoor).getByText("Invited").waitFor();
    await visit.fits();
    // 1,500 × 3 + 600 × 9 + 400 × 1 + 300 × 6 + 200 × 5 + 700.
    await visit.row(name, members).getByText("Gifts worth 13,800").waitFor();
    await visit.card("Latest gifts").getByText("700 coins").waitFor();
    await visit.press("Refuse", visit.row(unwanted, atDoor));
    await visit.press("Admit", visit.row(wanted, atDoor));
    await visit.press("Expel", visit.row(wanted, members));
    await visit.press("Expel", dialog);
    await eventually(async () => {
      const { members, asking } = (await world.reprise.call(halls.GetHall, { player: name })).hall;
      assert.deepEqual([members, asking], [[name], []]);
    });

    await visit.press("Leave");
    await dialog.getByText("The hall will be gone").waitFor();
    await visit.press("Leave", dialog);
    await visit.card("Found a hall").waitFor();
    await visit.close();
  });

  test("a stranger asks at one door, and takes up another's invitation", async () => {
    const { world } = made;
    const guest = `Guest ${n}`;
    const visit = await Visit.open(made, way, guest);
    const hosts = {};
    for (const hall of [`Cold ${n}`, `Warm ${n}`, `Dull ${n}`]) {
      hosts[hall] = await neighbour(world, `${MARKUP} of ${hall}`);
      await hosts[hall](halls.FoundHall, { name: hall });
      if (!hall.startsWith("Cold")) await door(hosts[hall], "INVITE", { other: guest });
    }
    await visit.go("Hall");
    const cold = visit.row(`Cold ${n}`, visit.card("Halls"));
    await visit.press("Ask to join", cold);
    await cold.getByRole("button", { name: "Stop asking" }).waitFor();
    assert.deepEqual((await hosts[`Cold ${n}`](halls.GetHall)).hall.asking, [guest]);
    await visit.fits();

    const invitations = visit.card("Invitations");
    await visit.press("Decline", visit.row(`Dull ${n}`, invitations));
    await visit.row(`Dull ${n}`, invitations).waitFor({ state: "detached" });
    await visit.press("Join", visit.row(`Warm ${n}`, invitations));
    await visit.press(/^Members/);
    await visit.row(guest, visit.card("Members")).waitFor();
    assert.equal(await visit.page.getByRole("button", { name: /Expel|Paint the mark/ }).count(), 0);
    await visit.stored((state) => assert.ok(Number(state.hall.id) > 0));
    await visit.close();
  });
});
