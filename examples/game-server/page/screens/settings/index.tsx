import { useState, type ReactNode } from "react";
import { godsOf } from "../../game/gods.ts";
import { useHero } from "../../game/hero.ts";
import { Button, Card, Row, Rows, Screen, Switch } from "../../kit/index.ts";
import { Brush } from "../../looks/brush.tsx";
import { Name } from "../../looks/name.tsx";
import { lacksName, putOff } from "../../moments/welcome.tsx";
import { useTask } from "../../server.ts";
import { signOut } from "./sign-out.ts";

export function Settings(): ReactNode {
  const hero = useHero();
  const { session, state, catalog, send } = hero;
  const [isPainting, setPainting] = useState(false);
  const [run, busy] = useTask();
  return (
    <Screen title="Settings" thing={catalog.sign("settings")}>
      <div className="columns">
        <Card title="You">
          <Rows>
            <Row title={<Name player={session.player} size={52} />}>
              <Button onPress={() => setPainting(true)}>Paint your likeness</Button>
            </Row>
            {lacksName(hero) && (
              <Row title="Your hero has no name">
                <Button onPress={() => putOff.set({ name: false, oath: true })}>
                  Choose a name
                </Button>
              </Row>
            )}
            {state.god ? (
              <Row
                thing={catalog.god(state.god)}
                title={`Sworn to ${catalog.god(state.god).name}`}
                detail={godsOf(catalog).get(state.god)?.boon}
              />
            ) : (
              <Row title="Sworn to no god">
                <Button onPress={() => putOff.set({ name: true, oath: false })}>
                  Choose a god
                </Button>
              </Row>
            )}
          </Rows>
          <Switch
            isSelected={!state.firstSteps.dismissed}
            onChange={(shown) => send({ setFirstSteps: { dismissed: !shown } })}
          >
            Show the first steps
          </Switch>
        </Card>
        <Card title="This page">
          <p className="dim">
            Every icon here is drawn in code. The <a href="#contact-sheet">contact sheet</a> shows
            them all.
          </p>
          <Button isPending={busy} onPress={() => run(() => signOut(session))}>
            Sign out
          </Button>
        </Card>
      </div>
      {isPainting && <Brush player={session.player} onClose={() => setPainting(false)} />}
    </Screen>
  );
}
