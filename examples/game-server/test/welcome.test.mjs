// A new player's first minutes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { register } from "../dist/server/reprise.js";
import { eachWay, hill, Visit } from "./visit.mjs";
import { PASSWORD } from "./world.mjs";

const made = hill();

eachWay((way) => {
  test("a player takes a name, swears to a god and begins the first steps", async () => {
    const name = `Zoë ${way.width}`;
    const visit = await Visit.begin(made, way, { name });
    const { page } = visit;
    await visit.type("Name", "<b>Zoë</b>");
    await visit.type("Password", PASSWORD);
    await visit.press("Create an account");
    await page.getByRole("alert").getByText(/name/).waitFor();
    await visit.type("Name", name);
    await visit.press("Create an account");

    await visit.notice("Delivered: 1 × Copper sword");
    await visit.press(/^Maren/);
    await visit.fits();
    await visit.press("Swear to Maren");
    assert.match(await visit.dialog.innerText(), new RegExp(`${name} is ready.*for 4 h`, "s"));
    await visit.press("Begin");
    await visit.stored((state) => assert.deepEqual([state.name, state.god], [name, "maren"]));

    await visit.press("All first steps");
    assert.equal(await visit.dialog.getByRole("listitem").count(), 13);
    await visit.press("Hide the steps");
    await visit.stored(({ firstSteps }) => assert.ok(firstSteps.dismissed));
    await visit.go("Settings");
    await visit.press(page.getByRole("switch", { name: "Show the first steps" }));
    await visit.card("First steps").getByText("Mine 10 copper ore").waitFor();
    await visit.close();
  });

  test("a hero with no name is asked for one, and an oath can wait", async () => {
    const { world } = made;
    const name = `Old ${way.width}`;
    const { cookie } = await world.signUp(name);
    await world.reprise.call(register.DeletePlayer, { player: name });
    const now = { seconds: Math.floor(world.now / 1000) };
    await world.reprise.call(register.CreatePlayer, { player: name, game: "idle", now });

    const visit = await Visit.begin(made, way, { name, cookie });
    await visit.type("Hero's name", "<i>");
    await visit.press("Take this name");
    await visit.dialog.getByRole("alert").getByText(/name/).waitFor();
    await visit.type("Hero's name", "Orla");
    await visit.press("Take this name");
    await visit.press("Not yet");
    await visit.stored((state) => assert.deepEqual([state.name, state.god], ["Orla", ""]));
    await visit.go("Settings");
    await visit.press("Choose a god");
    await visit.dialog.getByText("Tharok").waitFor();
    await visit.close();
  });
});
