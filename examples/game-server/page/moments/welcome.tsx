// A new hero's name and oath. The oath is asked for again whenever the hero has none.
import { useState, type ReactNode } from "react";
import { ToggleButton } from "react-aria-components";
import { godsOf } from "../game/gods.ts";
import { useHero, type Hero } from "../game/hero.ts";
import { Button, Dialog, Form, Icon, Row, Rows, sentence, TextField, ticks } from "../kit/index.ts";
import { Store, useStore } from "../kit/store.ts";

/** What the rules call a hero who was given no name. */
const NAMELESS = "Nameless";

/** Which of the questions the player has put off. Settings asks them again. */
export const putOff = new Store({ name: false, oath: false });

export const lacksName = ({ state, session }: Hero): boolean =>
  state.name === NAMELESS && session.player !== NAMELESS;

function Naming(): ReactNode {
  const { ask, send } = useHero();
  const [name, setName] = useState("");
  const [refusal, setRefusal] = useState("");
  const later = (): void => putOff.set({ ...putOff.get(), name: true });
  const submit = (): void => {
    const command = { rename: { name } };
    const { refusal } = ask("preview", { command });
    setRefusal(refusal);
    if (!refusal && send(command)) later();
  };
  return (
    <Dialog title="Name your hero" onClose={later}>
      <Form onSubmit={submit}>
        <p className="dim">Your hero has no name yet. You still sign in as before.</p>
        <TextField label="Hero's name" value={name} onChange={setName} autoFocus />
        <p className="bad" role="alert">
          {refusal && sentence(refusal)}
        </p>
        <Button look="primary" type="submit">
          Take this name
        </Button>
      </Form>
    </Dialog>
  );
}

function Oath({ onSworn }: { onSworn: () => void }): ReactNode {
  const { catalog, send } = useHero();
  const [chosen, setChosen] = useState<string>();
  const later = (): void => putOff.set({ ...putOff.get(), oath: true });
  const actions = (
    <>
      <Button look="quiet" onPress={later}>
        Not yet
      </Button>
      <Button
        look="primary"
        isDisabled={!chosen}
        onPress={() => send({ swear: { god: chosen } }) && onSworn()}
      >
        {chosen ? `Swear to ${catalog.god(chosen).name}` : "Swear"}
      </Button>
    </>
  );
  return (
    <Dialog title="Choose a god" actions={actions} wide>
      <p className="dim">An oath holds until you buy your release from the trader.</p>
      <div className="grid gods">
        {[...godsOf(catalog).values()].map(({ id, title, boon, perks }) => (
          <ToggleButton key={id} isSelected={id === chosen} onChange={() => setChosen(id)}>
            <Icon thing={catalog.god(id)} size={48} />
            <span className="label">
              <span>
                <b>{catalog.god(id).name}</b> <span className="dim">{title}</span>
              </span>
              <span className="good">{boon}</span>
              {perks?.combat?.name && (
                <small>
                  In a fight, {perks.combat.name}. {perks.combat.line}
                </small>
              )}
            </span>
          </ToggleButton>
        ))}
      </div>
    </Dialog>
  );
}

function Ready({ onClose }: { onClose: () => void }): ReactNode {
  const { catalog, state, ask } = useHero();
  const god = catalog.god(state.god);
  const step = ask("first-steps").steps.find(({ done }) => !done);
  const title = (
    <>
      <bdi>{state.name}</bdi> is ready
    </>
  );
  const action = (
    <Button look="primary" autoFocus onPress={onClose}>
      Begin
    </Button>
  );
  return (
    <Dialog title={title} onClose={onClose} actions={action}>
      <Rows>
        <Row thing={god} title={`Sworn to ${god.name}`} detail={god.description} />
        {step && <Row thing={catalog.sign("coin")} title={step.name} detail="Your next step" />}
      </Rows>
      <p className="dim">
        Close the page whenever you like. Your hero works on for {ticks(ask("sheet").capTicks)}.
      </p>
    </Dialog>
  );
}

export function Welcome(): ReactNode {
  const hero = useHero();
  const { state, catalog } = hero;
  const later = useStore(putOff);
  const [isReady, setReady] = useState(false);
  if (lacksName(hero) && !later.name) return <Naming />;
  if (!state.god && !later.oath && catalog.entries("gods").size > 0)
    return <Oath onSworn={() => setReady(true)} />;
  return isReady && <Ready onClose={() => setReady(false)} />;
}
