import type { ReactNode } from "react";
import { useHero } from "../../game/hero.ts";
import { Screen } from "../../kit/index.ts";
import { Feed } from "./feed.tsx";
import { Help, Outlook } from "./help.tsx";
import { Level } from "./level.tsx";

export function Skill({ skill }: { skill: string }): ReactNode {
  const thing = useHero().catalog.skill(skill);
  return (
    <Screen
      title={thing.name}
      thing={thing}
      aside={<Level skill={skill} />}
      help={
        <Help title={thing.name}>
          <Outlook skill={skill} />
        </Help>
      }
    >
      <Feed title="Drops" hint="Nothing yet." shows={() => true} />
    </Screen>
  );
}
