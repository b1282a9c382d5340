// A real service and a real game server on loopback, on a clock that the test moves.
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "../dist/page/call.js";
import { createApp } from "../dist/server/app.js";
import { PROGRAM } from "../dist/server/places.js";
import { register, Reprise } from "../dist/server/reprise.js";
import { startService } from "../dist/server/service.js";
import { Cable } from "./cable.mjs";

export const PASSWORD = "a long password";
export const HOUR = 3_600_000;

export class World {
  #start = Date.UTC(2026, 0, 1);
  #elapsed = () => 0;
  logged = [];
  cables = [];

  /** Left out, the folder is a new one, and the time is always the same. */
  static async start(folder, now) {
    const world = new World();
    world.now = now ?? world.now;
    world.folder = folder ?? (await mkdtemp(join(tmpdir(), "game-server-")));
    world.service = await startService(PROGRAM, `sqlite:${join(world.folder, "reprise.db")}`);
    world.reprise = new Reprise(world.service.address);
    await world.open();
    return world;
  }

  async open() {
    this.app = await createApp({
      reprise: this.reprise,
      folder: this.folder,
      https: false,
      now: () => this.now,
      log: (line) => this.logged.push(line),
      passwordCost: 64,
    });
    await once(this.app.listen(0, "127.0.0.1"), "listening");
    this.origin = `http://127.0.0.1:${this.app.address().port}`;
  }

  async close() {
    const closed = once(this.app, "close");
    this.app.close();
    this.app.closeAllConnections();
    await closed;
  }

  /** The game server alone. It comes back on another port. */
  async restart() {
    await this.close();
    await this.open();
  }

  get now() {
    return this.#start + this.#elapsed();
  }

  set now(millis) {
    this.#start = millis - this.#elapsed();
  }

  /** Until this is called, the clock moves only when a test moves it. */
  letTimeRun() {
    const began = performance.now();
    this.#elapsed = () => Math.floor(performance.now() - began);
  }

  async stop() {
    for (const cable of this.cables) cable.close();
    await this.close();
    this.reprise.close();
    await this.service.stop();
    await rm(this.folder, { recursive: true });
  }

  async cable() {
    const cable = await Cable.to(this.app.address().port);
    this.cables.push(cable);
    return cable;
  }

  /** A client with a cookie jar of its own. */
  visitor(origin = this.origin, cookie = "") {
    const visitor = { cookie, setCookie: cookie };
    visitor.call = connect(origin, async (url, init) => {
      const headers = { ...init.headers, cookie: visitor.cookie };
      const response = await fetch(url, { ...init, headers });
      visitor.setCookie = response.headers.get("set-cookie") ?? visitor.setCookie;
      visitor.cookie = visitor.setCookie?.split(";")[0] ?? "";
      return response;
    });
    return visitor;
  }

  async signUp(name) {
    const visitor = this.visitor();
    await visitor.call("sign-up", { name, password: PASSWORD });
    return visitor;
  }

  /** The true save, straight from the service. */
  async stored(player) {
    const request = { player, replyForm: "PAYLOAD_FORM_JSON" };
    const { head, writer } = await this.reprise.call(register.GetSave, request);
    return { ...head, writer, state: JSON.parse(head.save.json).state };
  }

  async verdicts(player) {
    const { entries } = await this.reprise.call(register.ListHistory, { player });
    return entries
      .filter(({ change }) => change === "HISTORY_CHANGE_COMMITTED")
      .map(({ verdict }) => verdict.replace("VERDICT_", ""));
  }
}
