// A real TCP connection to the game server, which a test can cut.
import { once } from "node:events";
import { createConnection, createServer } from "node:net";

export class Cable {
  #sockets = new Set();
  #isCut = false;
  #cutsAtReply = false;

  static async to(port) {
    const cable = new Cable();
    cable.server = createServer((near) => cable.#join(near, port));
    await once(cable.server.listen(0, "127.0.0.1"), "listening");
    cable.origin = `http://127.0.0.1:${cable.server.address().port}`;
    return cable;
  }

  cut() {
    this.#isCut = true;
    this.#cutsAtReply = false;
    for (const socket of this.#sockets) socket.destroy();
  }

  /** The next request gets through, and the cable is cut as its reply sets out. */
  cutAtReply() {
    this.#cutsAtReply = true;
  }

  mend() {
    this.#isCut = false;
  }

  close() {
    this.cut();
    this.server.close();
  }

  #join(near, port) {
    if (this.#isCut) return near.destroy();
    const far = createConnection(port, "127.0.0.1");
    for (const [socket, other] of [
      [near, far],
      [far, near],
    ]) {
      this.#sockets.add(socket);
      socket.on("error", () => {});
      socket.on("close", () => {
        this.#sockets.delete(socket);
        other.end();
      });
    }
    near.pipe(far);
    far.on("data", (bytes) => (this.#cutsAtReply ? this.cut() : near.write(bytes)));
  }
}
