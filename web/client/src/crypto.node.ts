// Node 18 has no global one.
export { webcrypto as crypto } from "node:crypto";
