// Relays the calls of a page's sync. Each copies from the page's request only the fields it names.
import type { MethodDefinition } from "@grpc/proto-loader";
import { ApiError } from "../api.js";
import type { SaveCalls } from "../api/saves.js";
import { Desyncs } from "./desyncs.js";
import { GAME } from "./game.js";
import type { Body } from "./http.js";
import { desyncsFolder } from "./places.js";
import { register } from "./reprise.js";
import { writer, type Context, type Routes } from "./routes.js";

function requestIn<Request>(
  body: Body,
  method: MethodDefinition<never, never, Request, unknown>,
): Request {
  const bytes = Buffer.from(body.text("request"), "base64");
  try {
    return method.requestDeserialize(bytes);
  } catch {
    throw new ApiError(400, "The request is not one of the register's.");
  }
}

function relayed(method: { responseSerialize(reply: object): Buffer }, reply: object) {
  return { reply: method.responseSerialize(reply).toString("base64") };
}

export function saveRoutes(context: Context): Routes<SaveCalls> {
  const { reprise, folder, log, now } = context;
  const desyncs = new Desyncs(desyncsFolder(folder), log, now);
  return {
    async CatchUp(account, body) {
      const { requestId, device, onlyIfWriter, alreadyLostToCap } = requestIn(
        body,
        register.CatchUp,
      );
      const request = {
        ...writer(context, account, requestId),
        device,
        onlyIfWriter,
        alreadyLostToCap,
      };
      return relayed(register.CatchUp, await reprise.call(register.CatchUp, request));
    },

    // The service rejects a log that holds a server command, so it needs no reading here.
    async CommitSave(account, body) {
      const sent = requestIn(body, register.CommitSave);
      const { device, counter, log, claim, partial, omitKnownState } = sent;
      const copied = { device, counter, log, claim, partial, omitKnownState };
      const request = { ...writer(context, account, sent.requestId), ...copied };
      const reply = await reprise.call(register.CommitSave, request);
      if (reply.verdict === "VERDICT_MISMATCH" || reply.verdict === "VERDICT_ILLEGAL_COMMAND")
        await desyncs.open(account, reply);
      return relayed(register.CommitSave, { ...reply, replay: "" });
    },

    async GetContent(_, body) {
      const { contentHash, rulesVersion } = requestIn(body, register.GetContent);
      const request = { game: GAME, contentHash, rulesVersion };
      return relayed(register.GetContent, await reprise.call(register.GetContent, request));
    },

    async recording(account, body) {
      const replay = Buffer.from(body.text("replay"), "base64");
      await desyncs.attach(account, body.count("counter"), replay);
      return {};
    },
  };
}
