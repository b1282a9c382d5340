// Finds what must change in esbuild's script for it to give one result everywhere, and to be the
// same bytes wherever it was built. No edit adds or removes a line.
import { parse, type AnyNode, type Comment, type MemberExpression } from "acorn";
import { ancestor } from "acorn-walk";

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Where the code of one input begins. */
export interface Section {
  start: number;
  input: string;
}

export interface Changes {
  edits: Edit[];
  sections: Section[];
  /** Where each async function begins. */
  asyncs: number[];
}

/** The prelude's exports that edits call, by the names that they have around the rules. */
export const HELPERS = {
  raise: "__repriseRaise",
  divisor: "__repriseDivisor",
  is: "__repriseIs",
  withoutLocale: "__repriseWithoutLocale",
  noEval: "__repriseNoEval",
  noImport: "__repriseNoImport",
};

function keyOf({ computed, property }: MemberExpression): unknown {
  if (computed) return property.type === "Literal" ? property.value : undefined;
  return property.type === "Identifier" ? property.name : undefined;
}

function isNamed(node: AnyNode | null | undefined, name: RegExp): boolean {
  return node?.type === "Identifier" && name.test(node.name);
}

function isOptional(node: AnyNode): boolean {
  if (node.type === "MemberExpression") return node.optional || isOptional(node.object);
  return node.type === "CallExpression" && (node.optional || isOptional(node.callee));
}

function isWritten(node: AnyNode, parent: AnyNode): boolean {
  if (parent.type === "AssignmentExpression") return parent.left === node;
  return parent.type === "UnaryExpression" && parent.operator === "delete";
}

export function rewrite(code: string, inputs: string[]): Changes {
  const comments: Comment[] = [];
  const tree = parse(code, {
    ecmaVersion: "latest",
    sourceType: "module",
    preserveParens: true,
    onComment: comments,
  });
  const edits: Edit[] = [];
  const replace = ({ start, end }: { start: number; end: number }, text: string) =>
    edits.push({ start, end, text });
  const insert = (at: number, text: string) => replace({ start: at, end: at }, text);

  const guardDivisor = ({ operator, right }: { operator: string; right: AnyNode }) => {
    if ((operator !== "/" && operator !== "/=") || right.type === "Literal") return;
    insert(right.start, `${HELPERS.divisor}(`);
    insert(right.end, ")");
  };
  const paths = new Set(inputs);
  const asyncs: number[] = [];

  ancestor(tree, {
    BinaryExpression: guardDivisor,
    AssignmentExpression: guardDivisor,
    ImportExpression: ({ start }) => replace({ start, end: start + 6 }, HELPERS.noImport),
    // A module may not declare this name, so it cannot be hidden as the other globals are.
    Identifier(node, _, ancestors) {
      if (node.name !== "eval") return;
      const parent = ancestors.at(-2) as AnyNode;
      const key = parent.type === "Property" && parent.shorthand ? "eval: " : "";
      replace(node, key + HELPERS.noEval);
    },
    Function(node) {
      if (node.async) asyncs.push(node.start);
    },
    MemberExpression(node, _, ancestors) {
      const parent = ancestors.at(-2) as AnyNode;
      const { object } = node;
      const key = keyOf(node);
      if (typeof key !== "string" || object.type === "Super" || isWritten(node, parent)) return;
      if (key === "is" && isNamed(object, /^Object$/)) {
        replace(node, HELPERS.is);
      } else if (key === "pow" && isNamed(object, /^Math$/)) {
        // esbuild lowers `**` to this variable, though Math.pow takes no BigInt.
        if (parent.type === "VariableDeclarator" && isNamed(parent.id, /^__pow\d*$/)) {
          replace(node, HELPERS.raise);
        }
      } else if (/^(localeCompare$|toLocale[A-Z])/.test(key)) {
        insert(object.start, `${HELPERS.withoutLocale}(`);
        // The call ends an optional chain, so the chain is taken up again after it.
        const chain = node.optional || !isOptional(object) ? "" : node.computed ? "?." : "?";
        insert(object.end, `, ${JSON.stringify(key)})${chain}`);
      }
    },
    // esbuild names the function around a CommonJS module by its path.
    Property({ key, method }) {
      if (method && key.type === "Literal" && paths.has(key.value as string)) {
        replace(key, "module");
      }
    },
  });

  const sections: Section[] = [];
  for (const comment of comments) {
    const input = comment.value.slice(1);
    if (comment.type !== "Line" || !paths.has(input)) continue;
    sections.push({ start: comment.start, input });
    replace(comment, "");
  }
  return { edits: ordered(edits), sections, asyncs };
}

/** The walk meets inner nodes first, and so must their closing texts be, but not their openings. */
function ordered(edits: Edit[]): Edit[] {
  const rank = ({ start, end, text }: Edit, index: number) =>
    end > start ? edits.length : text.endsWith("(") ? -index : index;
  return edits
    .map((edit, index) => ({ edit, rank: rank(edit, index) }))
    .sort((a, b) => a.edit.start - b.edit.start || a.rank - b.rank)
    .map(({ edit }) => edit);
}

export function applyEdits(code: string, edits: Edit[]): string {
  let done = 0;
  let result = "";
  for (const { start, end, text } of edits) {
    result += code.slice(done, start) + text;
    done = end;
  }
  return result + code.slice(done);
}
