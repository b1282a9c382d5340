import { useState, type ReactNode } from "react";
import { MOST_CHARACTERS, type Place, type Room, type Word } from "../../api/talk.ts";
import { useSession } from "../game/hero.ts";
import { Button, date, Empty, Form, Loaded, TextField } from "../kit/index.ts";
import { Name } from "../looks/name.tsx";
import { refresh, useTask, write } from "../server.ts";
import { addressOf } from "./hearing.ts";
import { useWords } from "./words.ts";
import "./talk.css";

/** One name's words within this time go under one heading. */
const BREATH_MS = 5 * 60_000;

function when(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return isToday ? new Date(time).toLocaleTimeString([], { timeStyle: "short" }) : date(time);
}

function Line({ word, before }: { word: Word; before: Word | undefined }): ReactNode {
  const { speaker, text, time } = word;
  const isOwn = speaker === useSession().player;
  const name = <Name player={speaker} size={22} />;
  return (
    <li>
      {(before?.speaker !== speaker || time - before.time > BREATH_MS) && (
        <div className="speaker">
          {isOwn ? (
            <span className="good">{name}</span>
          ) : (
            // Tab would stop at every line. By keys, the way is "Speak to a name".
            <a href={addressOf({ name: speaker })} tabIndex={-1}>
              {name}
            </a>
          )}
          <time>{when(time)}</time>
        </div>
      )}
      <p>
        <bdi>{text}</bdi>
      </p>
    </li>
  );
}

function Saying({ place }: { place: Place }): ReactNode {
  const [text, setText] = useState("");
  const [run, busy] = useTask();
  const left = MOST_CHARACTERS - [...text].length;

  async function say(): Promise<void> {
    await write("say", { place, text });
    // What has been typed since stays.
    setText((typed) => (typed.startsWith(text) ? typed.slice(text.length) : typed));
    void refresh("words");
  }

  return (
    <Form className="saying" onSubmit={() => text.trim() && run(say)}>
      <TextField
        label="Your words"
        placeholder="Say something"
        value={text}
        onChange={setText}
        autoComplete="off"
      />
      {left < 50 && (
        <small className={left < 0 ? "bad" : "dim"}>
          {Math.abs(left)} {left < 0 ? "over" : "left"}
        </small>
      )}
      <Button look="primary" type="submit" isPending={busy}>
        Say
      </Button>
    </Form>
  );
}

/** The words of a room or with a name. Its children stand in for the field that adds to them. */
export function TalkAt({ place, children }: { place: Place; children?: ReactNode }): ReactNode {
  const [query, earlier] = useWords(place);
  const [run, busy] = useTask();
  return (
    <div className="talk">
      <div className="said" role="log" aria-label="What has been said" tabIndex={0}>
        <Loaded query={query}>
          {({ words, more }) => (
            <div>
              {more && (
                <Button look="quiet" onPress={() => run(earlier)} isPending={busy}>
                  Earlier words
                </Button>
              )}
              {words.length === 0 && <Empty>Nothing has been said.</Empty>}
              <ol>
                {words.map((word, i) => (
                  <Line key={word.id} word={word} before={words[i - 1]} />
                ))}
              </ol>
            </div>
          )}
        </Loaded>
      </div>
      {children || <Saying place={place} />}
    </div>
  );
}

/** One room's words, and a field to add to them. It goes inside a `<Card>`. */
export function Talk({ room }: { room: Room }): ReactNode {
  return <TalkAt key={room} place={{ room }} />;
}
