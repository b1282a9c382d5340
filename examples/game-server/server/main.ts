import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import { createApp } from "./app.js";
import { messageOf } from "./files.js";
import { dataFolder, PROGRAM, registerFile } from "./places.js";
import { Reprise } from "./reprise.js";
import { startService } from "./service.js";

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      host: { type: "string" },
      port: { type: "string" },
      data: { type: "string" },
      https: { type: "boolean" },
    },
  });
  const { host = "127.0.0.1", port = "8080", https = false } = values;
  const folder = dataFolder(values.data);
  const signalled = new Promise<[number]>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve([0]));
  });

  await mkdir(folder, { recursive: true, mode: 0o700 });
  const service = await startService(PROGRAM, `sqlite:${registerFile(folder)}`);
  const reprise = new Reprise(service.address);
  try {
    const app = await createApp({ reprise, folder, https, now: Date.now, log: console.error });
    await once(app.listen(Number(port), host), "listening");
    console.log(`Play at http://${host}:${(app.address() as AddressInfo).port}/`);
    console.log(`Reprise is at ${service.address}, and the data in ${folder}. Ctrl-C stops both.`);

    const [code] = await Promise.race([signalled, service.ended]);
    // A call that this cuts off is sent again by its page.
    app.close();
    app.closeAllConnections();
    if (code !== 0) throw new Error("reprise serve has failed");
  } finally {
    reprise.close();
    await service.stop();
  }
}

main().catch((error: unknown) => {
  console.error(`game-server: ${messageOf(error)}`);
  process.exitCode = 1;
});
