/** Something for the studio to mend. Its message says what and where. */
export class BuildError extends Error {
  override name = "BuildError";
}
