// The page's own saving, on the WebAssembly module, without the page.
import assert from "node:assert/strict";
import { Library } from "@reprise/client";
import { ApiError } from "../dist/api.js";
import { Sync } from "../dist/page/sync.js";

let devices = 0;

export class Device {
  news = [];
  /** How long its steady clock has stood still. */
  slept = 0;
  /** By name of call: runs once, after the server has acted and before the reply arrives. */
  onReply = {};

  static async open(world, visitor, onReply = {}) {
    const device = Object.assign(new Device(), { world, onReply, id: `device-${++devices}` });
    device.sync = new Sync({
      library: await Library.load(),
      device: device.id,
      // Neither of its clocks reads the same as the server's.
      clock: { steady: () => world.now - 1e12 - device.slept, wall: () => world.now + 5e9 },
      call: async (name, request) => {
        const reply = await visitor.call(name, request);
        const hook = device.onReply[name];
        delete device.onReply[name];
        await hook?.();
        return reply;
      },
      tell: (news) => {
        if (news.kind === "opened") device.game = news.play.game;
        device.news.push(news);
      },
    });
    await device.sync.update();
    return device;
  }

  /** A new player in the ring, with the welcome gift in hand. */
  static async fighter(world, name) {
    const visitor = await world.signUp(name);
    const device = await Device.open(world, visitor);
    device.send({ equip: { item: "copper-sword" } });
    device.send({ setRing: { open: true } });
    await device.sync.save();
    return Object.assign(device, { visitor });
  }

  send(command) {
    assert.deepEqual(this.sync.send(command), { ok: true });
  }

  async play(seconds) {
    for (let i = 0; i < seconds; ++i) {
      this.world.now += 1000;
      await this.sync.update();
    }
  }

  heard(kind) {
    return this.news.filter((news) => news.kind === kind);
  }
}

export function loseReply() {
  throw new ApiError(0, "lost");
}
