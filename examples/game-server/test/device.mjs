// The page's sync and transport, on the WebAssembly module, without the page.
import assert from "node:assert/strict";
import { Library, memoryStorage } from "@reprise/client";
import { transportOf } from "../dist/page/call.js";

export class Device {
  news = [];
  /** How long its steady clock has stood still. */
  slept = 0;
  storage = memoryStorage();
  /** By name of call: runs once, after the server has acted and before the reply arrives. */
  onReply = {};

  /** It shares the visitor's session, over a cable of its own. */
  static async open(world, visitor) {
    const cable = await world.cable();
    const { call } = world.visitor(cable.origin, visitor.cookie);
    const device = Object.assign(new Device(), { world, cable, call });
    await device.reload();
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

  /** All is lost but its storage. */
  async reload() {
    this.library?.free();
    this.library = await Library.load();
    const transport = transportOf(this.call);
    this.sync = await this.library.openSync({
      storage: this.storage,
      // Neither of its clocks reads the same as the server's.
      clock: { steady: () => this.world.now - 1e12 - this.slept, wall: () => this.world.now + 5e9 },
      transport: async (name, request) => {
        const reply = await transport(name, request);
        const hook = this.onReply[name];
        delete this.onReply[name];
        await hook?.(request, reply);
        return reply;
      },
      tell: (news) => {
        if (news.kind === "opened") this.game = news.play.game;
        this.news.push(news);
      },
    });
    await this.update();
  }

  send(command) {
    assert.deepEqual(this.sync.send(command), { ok: true });
  }

  async update() {
    this.sync.update();
    await this.sync.settled();
  }

  async play(seconds, stride = 1) {
    await this.sync.settled();
    for (let i = 0; i < seconds; i += stride) {
      this.world.now += 1000 * stride;
      await this.update();
    }
  }

  heard(kind) {
    return this.news.filter((news) => news.kind === kind);
  }

  get handedBack() {
    return this.heard("handed-back").flatMap(({ refusals }) => refusals);
  }
}
