// A second library, in a worker, in a frame that has no origin. A script that runs there reaches
// no DOM, storage or network, and long work there leaves the page free.
import { RepriseError, type ErrorCode } from "@reprise/client";
import { html } from "../dom.ts";
import type { Calls } from "./sandbox.worker.ts";
import source from "./sandbox.worker.ts?source";

/** A script that has got no further for this long is stopped. */
const PATIENCE_SECONDS = 10;

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:";

// A worker takes its origin and its policy from the frame that makes it.
const FRAME = `<script>
  const policy = { httpEquiv: "Content-Security-Policy", content: "${POLICY}" };
  document.head.append(Object.assign(document.createElement("meta"), policy));
  onmessage = ({ data, ports: [calls, faults] }) => {
    const worker = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
    worker.onerror = ({ message }) => faults.postMessage(message);
    worker.postMessage(null, [calls]);
  };
</script>`;

/** What the worker says. A script could forge any of it, so it is only ever shown as text. */
export type Said = "progress" | { value: unknown } | { error: string; code?: ErrorCode };

export class Sandbox {
  readonly #frame = html("iframe", { sandbox: "allow-scripts", hidden: "", srcdoc: FRAME });
  readonly #port: MessagePort;
  /** Calls are answered in order. */
  readonly #waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];
  #watchdog: number | undefined;
  #ending: Error | undefined;

  constructor() {
    const [calls, faults] = [new MessageChannel(), new MessageChannel()];
    this.#port = calls.port1;
    this.#port.onmessage = ({ data }: MessageEvent<Said>) => this.#hear(data);
    faults.port1.onmessage = ({ data }) => this.end(String(data || "the worker did not start"));
    this.#frame.addEventListener(
      "load",
      () => this.#frame.contentWindow?.postMessage(source, "*", [calls.port2, faults.port2]),
      { once: true },
    );
    document.body.append(this.#frame);
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  call<Name extends keyof Calls>(
    name: Name,
    ...values: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (this.#ending) return Promise.reject(this.#ending);
    this.#port.postMessage([name, values]);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** Stops the worker, whatever it is doing. Every call then fails with this reason. */
  end(reason = "it has been closed"): void {
    this.#ending ??= new Error(reason);
    clearTimeout(this.#watchdog);
    this.#port.close();
    this.#frame.remove();
    for (const call of this.#waiting.splice(0)) call.reject(this.#ending);
  }

  #hear(said: Said): void {
    clearTimeout(this.#watchdog);
    if (said === "progress") {
      const reason = `the rules got no further in ${PATIENCE_SECONDS} seconds, and were stopped. They may hold an endless loop: \`reprise check\` names its line.`;
      this.#watchdog = window.setTimeout(() => this.end(reason), PATIENCE_SECONDS * 1000);
    } else if ("error" in said) {
      const { code, error } = said;
      this.#waiting.shift()?.reject(code ? new RepriseError(code, error) : new Error(error));
    } else {
      this.#waiting.shift()?.resolve(said.value);
    }
  }
}

/** For work that needs a sandbox no longer than it lasts. */
export async function inSandbox<T>(work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const sandbox = new Sandbox();
  try {
    return await work(sandbox);
  } finally {
    sandbox.end();
  }
}
