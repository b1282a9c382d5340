// `reprise serve` on loopback, on a clock that the test moves.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { credentials, loadPackageDefinition } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const at = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const options = { includeDirs: [at("proto")], longs: String, enums: String, defaults: true };
const { Register } = loadPackageDefinition(loadSync("reprise/v1/register.proto", options)).reprise
  .v1;

export class Service {
  now = Date.UTC(2026, 0, 1);

  static async start(store, plugins) {
    const flags = ["--listen", "127.0.0.1:0", "--store", `sqlite:${store}`, "--log-level", "error"];
    const child = spawn(
      process.env.REPRISE ?? at("build/reprise"),
      ["serve", ...flags, "--json", ...plugins.flatMap((path) => ["--plugin", path])],
      { stdio: ["ignore", "pipe", "inherit"] },
    );
    for await (const line of createInterface(child.stdout)) {
      const client = new Register(JSON.parse(line).address, credentials.createInsecure(), {
        "grpc.enable_http_proxy": 0,
      });
      return Object.assign(new Service(), { child, client });
    }
    throw new Error("reprise serve ended before it listened");
  }

  async stop() {
    this.client.close();
    if (this.child.kill()) await once(this.child, "exit");
  }

  call(name, request) {
    const now = { seconds: Math.floor(this.now / 1000), nanos: (this.now % 1000) * 1e6 };
    const call = promisify(this.client[name]).bind(this.client);
    return call({ requestId: randomUUID(), ...request, now });
  }

  /** What a game server does for one player's sync. */
  transport(player) {
    return async (name, bytes) => {
      const { requestDeserialize, responseSerialize } = Register.service[name];
      const request = { ...requestDeserialize(Buffer.from(bytes)), player };
      return responseSerialize(await this.call(name, request));
    };
  }

  /** The true save. */
  async stored(player) {
    const { head } = await this.call("GetSave", { player, replyForm: "PAYLOAD_FORM_JSON" });
    return { ...head, state: JSON.parse(head.save.json).state };
  }

  async verdicts(player) {
    const { entries } = await this.call("ListHistory", { player });
    return entries
      .filter(({ change }) => change === "HISTORY_CHANGE_COMMITTED")
      .map(({ verdict }) => verdict.replace("VERDICT_", ""));
  }
}
