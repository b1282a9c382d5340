// What a screen knows of the game. Every figure that the save does not spell out is a question.
import type { Game, Games, idle, Input } from "@reprise/client";
import { createContext, use, useEffect, useRef } from "react";
import { useStore } from "../kit/store.ts";
import type { Catalog } from "./catalog.ts";
import type { Heard, Session } from "./session.ts";

/** The answer to each question that a screen asks. docs/idle.md has their requests. */
interface Answers {
  sheet: idle.Sheet;
  rates: idle.Rates;
  "best-xp": idle.Rates;
  "next-unlock": idle.Unlocks;
  preview: idle.Preview;
  bank: idle.Holdings;
  "first-steps": idle.StepsProgress;
  slab: idle.SlabLines;
  wares: idle.Stall;
  danger: idle.Danger;
  gear: idle.Worths;
  boons: idle.Worths;
}

/** The hero at one moment. There is a new one after each event or order, and each second. */
export class Hero {
  readonly tick: number;
  readonly #answers = new Map<string, unknown>();

  constructor(
    readonly session: Session,
    private readonly game: Game<Games["idle"]>,
    readonly catalog: Catalog,
    readonly state: idle.State,
  ) {
    this.tick = game.tick;
  }

  readonly ask = <Name extends keyof Answers>(question: Name, request?: object): Answers[Name] => {
    const key = JSON.stringify([question, request]);
    if (!this.#answers.has(key)) this.#answers.set(key, this.game.ask(question, request));
    return this.#answers.get(key) as Answers[Name];
  };

  /** Gives an order, and says whether the rules took it. If not, the player is told why. */
  readonly send = (command: Input<idle.Command>): boolean => this.session.send(command);

  /** Before a call that reads the stored save, and after one that queues something for it. */
  readonly save = async (): Promise<void> => {
    if (!(await this.session.sync.save())) throw new Error("the game could not be saved");
  };
}

export const SessionContext = createContext<Session | undefined>(undefined);

function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error("a screen was drawn before the game had opened");
  return value;
}

export const useSession = (): Session => present(use(SessionContext));

export const useHero = (): Hero => present(useStore(useSession().hero));

/** The state, ten times a second. Keep it to small components, such as a bar. */
export const useLiveState = (): idle.State => present(useStore(useSession().live));

/** The latest events, oldest first. */
export const useHeard = (): Heard[] => useStore(useSession().heard);

/** Calls `listener` once for each event from now on or, with "start", since the game opened. */
export function useEvents(listener: (heard: Heard) => void, from: "now" | "start" = "now"): void {
  const { heard } = useSession();
  const latest = useRef(listener);
  useEffect(() => void (latest.current = listener));
  useEffect(() => {
    let seen = from === "now" ? (heard.get().at(-1)?.key ?? 0) : 0;
    const catchUp = (): void => {
      const fresh = heard.get().filter(({ key }) => key > seen);
      seen = fresh.at(-1)?.key ?? seen;
      for (const one of fresh) latest.current(one);
    };
    catchUp();
    return heard.subscribe(catchUp);
  }, [heard, from]);
}
