// The HTTP server: the page, the routes, and who may call them.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { fileURLToPath } from "node:url";
import { status } from "@grpc/grpc-js";
import { ApiError, type Calls, type ReplyOf } from "../api.js";
import type { AccountCalls } from "../api/accounts.js";
import { bringAccountFiles } from "./account-files.js";
import { Accounts, SESSION_MS, type Account } from "./accounts.js";
import { boardRoutes } from "./boards.js";
import { openDatabase } from "./database.js";
import { Game } from "./game.js";
import { hallRoutes } from "./hall.js";
import { Body, json, readPage, send } from "./http.js";
import { Limiter } from "./limiter.js";
import { lookRoutes } from "./looks.js";
import { plainly } from "./refusals.js";
import { isServiceError } from "./reprise.js";
import { ringRoutes } from "./ring.js";
import type { Context, Line, Routes } from "./routes.js";
import { saveRoutes } from "./saves.js";
import { talkRoutes } from "./talk.js";
import { wheelRoutes } from "./wheel.js";
import { WordStore } from "./words.js";

export interface Options extends Omit<Context, "database" | "accounts"> {
  /** Players come through a proxy that speaks HTTPS and appends to X-Forwarded-For. */
  https: boolean;
  /** Left out, a safe one. */
  passwordCost?: number;
}

const MOST_BYTES = 2 ** 20;
const SWEEP_MS = 60_000;
const SHORT = /^.{1,256}$/s;

/** The service's failures that a player may read. Any other is our own fault. */
const HTTP_STATUS: Partial<Record<status, number>> = {
  [status.INVALID_ARGUMENT]: 400,
  [status.NOT_FOUND]: 404,
  [status.FAILED_PRECONDITION]: 409,
  [status.OUT_OF_RANGE]: 413,
  [status.RESOURCE_EXHAUSTED]: 429,
};

interface Visit {
  body: Body;
  account: Account | undefined;
  address: string;
  line: Line;
  /** Ends the present session, and begins one for this account if there is one. */
  become: (account?: Account) => void;
}

type Route = (visit: Visit) => unknown;

function accountRoutes(context: Context): {
  [Name in keyof AccountCalls]: (visit: Visit) => ReplyOf<Name> | Promise<ReplyOf<Name>>;
} {
  const { accounts, now } = context;
  const game = new Game(context);
  const hashings = new Limiter(30, 60_000, now);

  const credentialsOf = ({ body, address }: Visit) => {
    if (!hashings.allows(address)) throw new ApiError(429, "Try again in a minute.");
    const name = body.text("name", SHORT).normalize().trim();
    if (!name) throw new ApiError(400, "Give a name.");
    return { name, password: body.text("password", SHORT) };
  };
  const admit = async (visit: Visit, account: Account) => {
    // At once, so that no password is reset between its check and the session.
    visit.become(account);
    await game.enrol(account).catch((error: unknown) => {
      visit.become();
      throw error;
    });
    return { name: account.name };
  };

  return {
    "sign-up": async (visit) => {
      const credentials = credentialsOf(visit);
      await game.checkName(credentials.name);
      // The register may hold players who came by another way, such as an import.
      const account =
        !(await game.hasPlayer(credentials.name)) && (await accounts.create(credentials));
      if (!account) throw new ApiError(409, "That name is taken.");
      return admit(visit, account);
    },
    "sign-in": async (visit) => admit(visit, await accounts.verify(credentialsOf(visit))),
    "sign-out": ({ become }) => {
      become();
      return {};
    },
    // A player whom support has deleted must sign in again, and then begins anew.
    me: async ({ account }) => ({
      name: account && (await game.hasPlayer(account.name)) ? account.name : null,
    }),
  };
}

function playerRoutes(context: Context): [string, Route][] {
  const talk = talkRoutes(context);
  const routes: Routes<Omit<Calls, keyof AccountCalls>> = {
    ...saveRoutes(context),
    ...boardRoutes(context),
    ...hallRoutes(context),
    ...wheelRoutes(context),
    ...ringRoutes(context),
    ...talk,
    ...lookRoutes(context),
  };
  // A page makes one or two a second at most. Each may add to the register for good.
  const calls = new Limiter(240, 60_000, context.now);
  return Object.entries(routes).map(([name, route]) => [
    name,
    ({ account, body, line }) => {
      if (!account) throw new ApiError(401, "Please sign in.");
      // A busy fire must not use up the calls that saves need.
      const allowance = name in talk ? `talk:${account.id}` : account.id;
      if (!calls.allows(allowance)) throw new ApiError(429, "Try again in a minute.");
      return route(account, body, line);
    },
  ]);
}

/** Opens the database, and sweeps it of what has expired until it is closed. */
function openContext(options: Options): { context: Context; close: () => void } {
  const { folder, now, log } = options;
  const database = openDatabase(folder);
  const accounts = new Accounts(database, now, options.passwordCost);
  bringAccountFiles(accounts, folder, log);

  const sweep = () => {
    try {
      accounts.dropExpiredSessions();
      new WordStore(database, now).dropOld();
    } catch (error) {
      log(`What has expired could not be dropped: ${String(error)}`);
    }
  };
  sweep();
  const sweeping = setInterval(sweep, SWEEP_MS).unref();
  const close = () => {
    clearInterval(sweeping);
    database.close();
  };
  return { context: { ...options, database, accounts }, close };
}

export async function createApp(options: Options): Promise<Server> {
  const page = await readPage(fileURLToPath(new URL("../public", import.meta.url)));
  const { context, close } = openContext(options);
  const { accounts } = context;
  const routes = new Map<string, Route>(
    [...Object.entries(accountRoutes(context)), ...playerRoutes(context)].map(([name, route]) => [
      `/api/${name}`,
      route,
    ]),
  );
  const cookie = options.https ? "__Host-session" : "session";
  const cookiePattern = new RegExp(`(?:^|; *)${cookie}=([\\w-]+)`);

  async function visitOf(request: IncomingMessage, response: ServerResponse): Promise<Visit> {
    const token = cookiePattern.exec(request.headers.cookie ?? "")?.[1];
    const signedIn = () => {
      const account = token ? accounts.findSession(token) : undefined;
      // A page that was left open may be that of the last player to use the browser.
      const meant = request.headers["x-player"];
      return account && (!meant || meant === encodeURIComponent(account.name))
        ? account
        : undefined;
    };
    const connection = new AbortController();
    response.once("close", () => connection.abort());
    const forwarded = options.https ? request.headers["x-forwarded-for"] : undefined;
    return {
      address: forwarded?.toString().split(",").at(-1) ?? request.socket.remoteAddress ?? "",
      body: await Body.read(request, MOST_BYTES),
      account: signedIn(),
      line: { closed: connection.signal, isSignedIn: () => signedIn() !== undefined },
      become: (next) => {
        if (token) accounts.closeSession(token);
        const value = next ? accounts.openSession(next) : "";
        const flags = `Path=/; HttpOnly; SameSite=Strict${options.https ? "; Secure" : ""}`;
        const seconds = next ? SESSION_MS / 1000 : 0;
        response.setHeader("set-cookie", `${cookie}=${value}; Max-Age=${seconds}; ${flags}`);
      },
    };
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split("?")[0] ?? "";
    const file = request.method === "GET" || request.method === "HEAD" ? page.get(path) : undefined;
    if (file) return send(response, 200, file);
    const route = request.method === "POST" ? routes.get(path) : undefined;
    if (!route) throw new ApiError(404, "There is no such page or call.");
    send(response, 200, json(await route(await visitOf(request, response))));
  }

  function explain(error: unknown): ApiError {
    if (error instanceof ApiError) return error;
    const known = isServiceError(error) && HTTP_STATUS[error.code];
    if (known) return new ApiError(known, plainly(error.details));
    options.log(error instanceof Error ? (error.stack ?? error.message) : String(error));
    return new ApiError(503, "The server cannot answer just now.");
  }

  return createServer({ requestTimeout: 30_000 }, (request, response) => {
    answer(request, response).catch((error: unknown) => {
      const { status, message } = explain(error);
      // Or Node would read the rest of the body, to reach the next request.
      if (!request.complete) response.setHeader("connection", "close");
      send(response, status, json({ error: message }));
    });
  }).once("close", close);
}
