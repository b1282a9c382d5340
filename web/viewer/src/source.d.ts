/** The file with all that it imports, as one script's text. See vite.config.ts. */
declare module "*?source" {
  const text: string;
  export default text;
}
