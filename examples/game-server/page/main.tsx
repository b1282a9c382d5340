import "@fontsource-variable/alegreya";
import "@fontsource-variable/inter";
import "./kit/theme.css";
import { Library } from "@reprise/client";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { SessionContext } from "./game/hero.ts";
import { Session } from "./game/session.ts";
import { sentence } from "./kit/words.ts";
import { call, callOnlyAs, queries } from "./server.ts";
import { Calm } from "./shell/calm.tsx";
import { Gate } from "./shell/gate.tsx";
import { Playing } from "./shell/playing.tsx";

const root = createRoot(document.getElementById("page") as HTMLElement);

async function whoIsThere(): Promise<string> {
  const { name } = await call("me", {});
  return name ?? new Promise((admit) => root.render(<Gate admit={admit} />));
}

async function main(): Promise<void> {
  const [name, library] = await Promise.all([whoIsThere(), Library.load()]);
  callOnlyAs(name);
  const session = await Session.open(name, library, call);
  root.render(
    <QueryClientProvider client={queries}>
      <SessionContext value={session}>
        <Playing />
      </SessionContext>
    </QueryClientProvider>,
  );
}

main().catch((error: unknown) => {
  root.render(
    <Calm title="The game could not start" action="Try again">
      {sentence(error)}
    </Calm>,
  );
});
