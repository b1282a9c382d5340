// The frame round every screen: a sidebar on a desktop, and a bar and tabs on a phone.
import { useEffect, useRef, useState, type ReactNode } from "react";
import { useHero } from "../game/hero.ts";
import { Screen } from "../kit/index.ts";
import { PLACES } from "../screens.ts";
import { Combat } from "../screens/combat/index.tsx";
import { Skill } from "../screens/skill/index.tsx";
import { skillAddress, useAddress } from "./address.ts";
import { Bar } from "./bar.tsx";
import { FirstSteps } from "./first-steps.tsx";
import { PlaceLinks, Sidebar, SkillLinks, Tabs } from "./navigation.tsx";
import { Undone } from "./undone.tsx";
import "./shell.css";

/** A phone's two lists, which stand in for the sidebar. */
const MENUS: Record<string, ReactNode> = {
  skills: (
    <Screen title="Skills">
      <div className="menu card">
        <SkillLinks />
      </div>
    </Screen>
  ),
  more: (
    <Screen title="More">
      <div className="menu card">
        <PlaceLinks />
      </div>
    </Screen>
  ),
};

function Current({ place, part }: { place: string; part: string }): ReactNode {
  const { catalog } = useHero();
  const Place = Object.hasOwn(PLACES, place) && PLACES[place]?.Screen;
  if (Place) return <Place />;
  if (Object.hasOwn(MENUS, place)) return MENUS[place];
  const skills = catalog.listedSkills();
  const skill = skills.includes(part) ? part : (skills[0] ?? "");
  return skill === catalog.fightingSkill() ? <Combat /> : <Skill key={skill} skill={skill} />;
}

/** With no address, the player is shown what their hero is doing. */
function useFirstAddress(): void {
  const { state, ask, catalog } = useHero();
  useState(() => {
    if (location.hash) return;
    const activity = state.action?.activity;
    const working = activity && ask("rates", { activity }).rates[0]?.skill;
    const skill = state.combat.fight ? catalog.fightingSkill() : working;
    location.replace(skillAddress(skill ?? catalog.listedSkills()[0] ?? ""));
  });
}

export function Shell(): ReactNode {
  useFirstAddress();
  const [place = "", part = "", detail] = useAddress();
  const main = useRef<HTMLElement>(null);
  // From the heading, Tab goes into the screen and not through the rest of the navigation.
  useEffect(() => {
    scrollTo(0, 0);
    if (!document.querySelector("[role=dialog]"))
      main.current?.querySelector("h1")?.focus({ preventScroll: true });
  }, [place, part]);

  return (
    <div className="shell">
      <Sidebar />
      <div className="stage">
        <Bar />
        <main ref={main} className="stack">
          <Undone />
          <FirstSteps />
          <Current key={detail} place={place} part={part} />
        </main>
      </div>
      <Tabs />
    </div>
  );
}
