// A typed gRPC client for the register and the dealings.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Client, credentials, Metadata, status, type ServiceError } from "@grpc/grpc-js";
import { loadSync, type MethodDefinition } from "@grpc/proto-loader";
import type { Timestamp } from "../generated/google/protobuf/Timestamp.js";
import type { HallsDefinition } from "../generated/reprise/v1/Halls.js";
import type { RegisterDefinition } from "../generated/reprise/v1/Register.js";
import type { RingDefinition } from "../generated/reprise/v1/Ring.js";
import type { WheelDefinition } from "../generated/reprise/v1/Wheel.js";
import type { SimulatorDefinition } from "../generated/reprise/v1/Simulator.js";

/** The top of the checkout, from dist/server. */
export const CHECKOUT = new URL("../../../../", import.meta.url);

const DEADLINE_MS = 10_000;
const SERVICE_CONFIG = readFileSync(new URL("proto/reprise/service_config.json", CHECKOUT), "utf8");

const PROTOS = ["register", "dealings", "simulator"].map((name) => `reprise/v1/${name}.proto`);

export const services = loadSync(PROTOS, {
  includeDirs: [fileURLToPath(new URL("proto", CHECKOUT))],
  longs: String,
  enums: String,
  defaults: true,
});
export const simulator = services["reprise.v1.Simulator"] as unknown as SimulatorDefinition;
export const register = services["reprise.v1.Register"] as unknown as RegisterDefinition;
export const ring = services["reprise.v1.Ring"] as unknown as RingDefinition;
export const halls = services["reprise.v1.Halls"] as unknown as HallsDefinition;
export const wheel = services["reprise.v1.Wheel"] as unknown as WheelDefinition;

export class Reprise {
  private readonly client: Client;

  constructor(address: string) {
    this.client = new Client(address, credentials.createInsecure(), {
      "grpc.max_receive_message_length": 64 * 2 ** 20,
      "grpc.enable_http_proxy": 0,
      "grpc.service_config": SERVICE_CONFIG,
    });
  }

  /** gRPC tries it a few times, on each replica in turn. After that the page does. */
  call<Request, Reply>(
    method: MethodDefinition<Request, never, unknown, Reply>,
    request: NoInfer<Request>,
  ): Promise<Reply> {
    const { path, requestSerialize: write, responseDeserialize: read } = method;
    const options = { deadline: Date.now() + DEADLINE_MS };
    return new Promise((resolve, reject) => {
      this.client.makeUnaryRequest(
        path,
        write,
        read,
        request,
        new Metadata(),
        options,
        (error, reply) => {
          if (error) reject(error);
          else resolve(reply as Reply);
        },
      );
    });
  }

  close(): void {
    this.client.close();
  }
}

export function isServiceError(error: unknown): error is ServiceError {
  return error instanceof Error && "details" in error && "code" in error;
}

/** For `catch`: that one failure gives undefined. */
export function ignore(code: status): (error: unknown) => undefined {
  return (error) => {
    if (!isServiceError(error) || error.code !== code) throw error;
  };
}

/** Protobuf lets any field be absent, though the service always sends this one. */
export function present<Value>(value: Value | null | undefined): Value {
  if (value === null || value === undefined) throw new Error("a reply lacks a field");
  return value;
}

export function toTimestamp(millis: number): Timestamp {
  return { seconds: Math.floor(millis / 1000), nanos: (millis % 1000) * 1e6 };
}

/** Of a Timestamp or a Duration. */
export function toMillis(time: { seconds: string; nanos: number } | null): number {
  return time ? Number(time.seconds) * 1000 + Math.floor(time.nanos / 1e6) : 0;
}
