// The tasks for a new player: the next one over every screen, and all of them in a dialog.
import type { idle } from "@reprise/client";
import { useState, type ReactNode } from "react";
import type { Catalog } from "../game/catalog.ts";
import { useHero } from "../game/hero.ts";
import { Button, Coins, count, Dialog, Meter, Row, Rows, Tag } from "../kit/index.ts";
import { skillAddress } from "./address.ts";
import "./first-steps.css";

function addressOf({ goal, skill, activity }: idle.StepProgress, catalog: Catalog): string {
  if (goal === "GOAL_KILL" || goal === "GOAL_OFFER") return skillAddress(catalog.fightingSkill());
  if (goal === "GOAL_WEAR") return "#equipment";
  return skill ? `${skillAddress(skill)}/${activity}` : "#bank";
}

function AllSteps({ steps, onClose }: { steps: idle.StepProgress[]; onClose: () => void }) {
  const { send } = useHero();
  const next = steps.find(({ done }) => !done);
  const actions = (
    <>
      <Button look="quiet" onPress={() => send({ setFirstSteps: { dismissed: true } })}>
        Hide the steps
      </Button>
      <Button onPress={onClose}>Close</Button>
    </>
  );
  return (
    <Dialog title="First steps" onClose={onClose} actions={actions}>
      <p className="dim">They are taken in order. None pays while they are hidden.</p>
      <Rows>
        {steps.map((step) => (
          <Row key={step.step} title={step.name} look={step === next ? "current" : undefined}>
            {step.done ? (
              <Tag tone="good">done</Tag>
            ) : (
              step.reward !== "0" && <Coins amount={step.reward} />
            )}
          </Row>
        ))}
      </Rows>
    </Dialog>
  );
}

function Strip({ steps, next }: { steps: idle.StepProgress[]; next: idle.StepProgress }) {
  const { catalog } = useHero();
  const [isOpen, setOpen] = useState(false);
  return (
    <section className="first-steps" aria-label="First steps">
      <div className="label">
        <small>
          First step {steps.indexOf(next) + 1} of {steps.length}
        </small>
        <a href={addressOf(next, catalog)}>{next.name}</a>
      </div>
      <div className="progress">
        <small>
          {count(next.have)} / {count(next.need)}
          {next.reward !== "0" && <Coins amount={next.reward} />}
        </small>
        <Meter label="This step" share={Number(next.have) / Number(next.need)} tone="gold" />
      </div>
      <Button look="quiet" aria-label="All first steps" onPress={() => setOpen(true)}>
        All
      </Button>
      {isOpen && <AllSteps steps={steps} onClose={() => setOpen(false)} />}
    </section>
  );
}

export function FirstSteps(): ReactNode {
  const { state, ask } = useHero();
  if (state.firstSteps.dismissed) return null;
  const { steps } = ask("first-steps");
  const next = steps.find(({ done }) => !done);
  return next && <Strip steps={steps} next={next} />;
}
