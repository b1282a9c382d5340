// Finding out which game a dropped folder is content for.
import { RepriseError, type Library } from "@reprise/client";
import { foldersOf, type Pack } from "./input-files.ts";

/** What came of a folder that looks like some game's content. */
export type PackResult = { folder: string } & (
  { game: string; hash: string } | { problems: string }
);

/** With no game named, the library tells it from the files, as `--content` does. */
function add(library: Library, { name: folder, game = "", files }: Pack): PackResult[] {
  try {
    const hash = library.addContent(game, files);
    const owner = library.games().find(({ contentHashes }) => contentHashes.includes(hash));
    return [{ folder, game: game || (owner?.name ?? "older rules"), hash }];
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
    return error.code === "not-found" ? [] : [{ folder, problems: error.message }];
  }
}

/** The folder itself, or failing that the packs within it. */
function search(library: Library, pack: Pack): PackResult[] {
  const results = add(library, pack);
  if (results.length > 0) return results;
  return foldersOf(pack.files).flatMap(({ name, files }) =>
    search(library, { name: `${pack.name}/${name}`, files }),
  );
}

/** A module of 1.0.0 cannot tell, nor can a game whose own pack is empty. */
function offerToEach(library: Library, pack: Pack): PackResult[] {
  const games = library.games();
  return games.flatMap(({ name, contentHashes: [own] }) =>
    // A game that reads none of the files takes them, and its hash stays the same. Among several
    // games there is no knowing whose problems to show.
    add(library, { ...pack, game: name }).filter((each) =>
      "hash" in each ? each.hash !== own : games.length === 1,
    ),
  );
}

/** Gives nothing if the folder holds no content for any game of the library. */
export function tryPack(library: Library, pack: Pack): PackResult[] {
  if (pack.game !== undefined) return add(library, pack);
  const results = search(library, pack);
  return results.length > 0 ? results : offerToEach(library, pack);
}
