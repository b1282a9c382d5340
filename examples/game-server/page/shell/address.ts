// Which screen is shown is in the address, so that Back and a reload keep the player's place.
import { Store, useStore } from "../kit/store.ts";

const address = new Store(location.hash.slice(1));
addEventListener("hashchange", () => address.set(location.hash.slice(1)));

/** The parts of the address: `#skill/mining` is ["skill", "mining"]. */
export const useAddress = (): string[] => useStore(address).split("/");

export const skillAddress = (skill: string): string => `#skill/${skill}`;
