import type { Sign } from "@reprise/viewer/games/idle";
import type { ReactNode } from "react";
import { useHero, useSession } from "../game/hero.ts";
import { levelOf } from "../game/levels.ts";
import hill from "../hill.svg";
import { Icon, type Thing } from "../kit/index.ts";
import { Name } from "../looks/name.tsx";
import { PLACES } from "../screens.ts";
import { skillAddress, useAddress } from "./address.ts";

interface LinkProps {
  to: string;
  thing?: Thing;
  /** Left out, it is current while the address begins with `to`. */
  isCurrent?: boolean;
  children: ReactNode;
}

function Link({ to, thing, isCurrent, children }: LinkProps): ReactNode {
  const address = `#${useAddress().join("/")}/`;
  return (
    <a href={to} aria-current={(isCurrent ?? address.startsWith(`${to}/`)) ? "page" : undefined}>
      {thing && <Icon thing={thing} />}
      {children}
    </a>
  );
}

function PlaceLink({ place }: { place: string }): ReactNode {
  const { catalog } = useHero();
  const { title, Badge } = PLACES[place] ?? {};
  return (
    <Link to={`#${place}`} thing={catalog.sign(place as Sign)}>
      <span>{title}</span> {Badge && <Badge />}
    </Link>
  );
}

export function SkillLinks(): ReactNode {
  const hero = useHero();
  const { catalog, state, ask } = hero;
  const activity = state.action?.activity;
  const working = activity && ask("rates", { activity }).rates[0]?.skill;
  return catalog.listedSkills().map((skill) => (
    <Link key={skill} to={skillAddress(skill)} thing={catalog.skill(skill)}>
      <span>{catalog.skill(skill).name}</span>{" "}
      {skill === working && <i className="working" title="At work" />}
      <small>
        <span className="unseen">level </span>
        {levelOf(hero, skill).level}
      </small>
    </Link>
  ));
}

function PlaceGroups(): ReactNode {
  const groups = new Set(Object.values(PLACES).flatMap(({ group }) => group ?? []));
  return [...groups].map((group) => (
    <div key={group}>
      <h2>{group}</h2>
      {Object.keys(PLACES)
        .filter((place) => PLACES[place]?.group === group)
        .map((place) => (
          <PlaceLink key={place} place={place} />
        ))}
    </div>
  ));
}

function OwnLink(): ReactNode {
  return (
    <div className="own">
      <Link to="#settings">
        <span id="who">
          <Name player={useSession().player} size={26} />
        </span>{" "}
        <small>Settings</small>
      </Link>
    </div>
  );
}

export function PlaceLinks(): ReactNode {
  return (
    <>
      <PlaceGroups />
      <OwnLink />
    </>
  );
}

export function Sidebar(): ReactNode {
  return (
    <nav className="sidebar menu" aria-label="Screens">
      <p className="brand">
        <img src={hill} alt="" width={28} height={28} />
        The Hill
      </p>
      <div>
        <h2>Skills</h2>
        <SkillLinks />
      </div>
      <PlaceLinks />
    </nav>
  );
}

export function Tabs(): ReactNode {
  const { catalog } = useHero();
  const [place = "", part] = useAddress();
  const fighting = catalog.fightingSkill();
  const isSkill = place === "skills" || (place === "skill" && part !== fighting);
  const isTab = ["skills", "skill", "bank", "fire"].includes(place);
  return (
    <nav className="tabs" aria-label="Screens">
      <Link to="#skills" thing={catalog.skill(catalog.listedSkills()[0] ?? "")} isCurrent={isSkill}>
        <span>Skills</span>
      </Link>
      <Link to={skillAddress(fighting)} thing={catalog.skill(fighting)}>
        <span>{catalog.skill(fighting).name}</span>
      </Link>
      <PlaceLink place="bank" />
      <PlaceLink place="fire" />
      <Link to="#more" thing={catalog.sign("more")} isCurrent={!isTab}>
        <span>More</span>
      </Link>
    </nav>
  );
}
