// Prints the engine's members as a table, from the names and signatures in @rbxts/types (MIT, roblox-ts).
// `core/analysis/src/api/table.rs` describes the columns. Usage: npm install && npm run generate

import { readFileSync } from "node:fs";
import ts from "typescript";

const { SyntaxKind } = ts;
const OPERATORS = { add: "__add", sub: "__sub", mul: "__mul", div: "__div", idiv: "__idiv" };
// These take generics or special rules, so `prelude.d.luau` has them.
const IN_PRELUDE = new Set(["SharedTable"]);
const WITH_NO_CONSTRUCTOR = ["RBXScriptConnection", "RaycastResult", "Secret"];

function statements(file) {
  const path = new URL(`node_modules/@rbxts/types/include/${file}.d.ts`, import.meta.url);
  return [...ts.createSourceFile(file, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true).statements];
}

const ownName = (name) => (name === "RBXObject" ? "Object" : name);
const interfaces = (nodes) => nodes.filter(ts.isInterfaceDeclaration);
const baseOf = (node) => node.heritageClauses?.[0].types[0].expression.getText();

const core = statements("roblox");
const classNodes = interfaces([...statements("generated/None"), ...statements("generated/PluginSecurity")]).filter(
  (node) => !["Services", "CreatableInstances", "Instances", "Objects"].includes(node.name.text),
);
const classes = new Set(classNodes.map((node) => ownName(node.name.text)));
const constructors = core.filter((node) => node.name?.text.endsWith("Constructor"));
const constructed = (node) => node.name.text.replace(/Constructor$/, "");
const datatypes = new Set([...constructors.map(constructed), ...WITH_NO_CONSTRUCTOR].filter((it) => !classes.has(it)));

const optional = (type) => (type === "any" || type.endsWith("?") ? type : /\||->/.test(type) ? `(${type})?` : `${type}?`);

// `isTaken` is for what a script passes in. Luau's tables are invariant, so `{Instance}` would refuse a list of parts.
function luau(node, isTaken) {
  switch (node?.kind) {
    case SyntaxKind.NumberKeyword:
    case SyntaxKind.StringKeyword:
    case SyntaxKind.BooleanKeyword:
      return node.getText();
    case SyntaxKind.TypePredicate:
      return "boolean";
    case SyntaxKind.LiteralType:
      return ts.isStringLiteral(node.literal) ? "string" : ts.isNumericLiteral(node.literal) ? "number" : "boolean";
    case SyntaxKind.ParenthesizedType:
    case SyntaxKind.NamedTupleMember:
      return luau(node.type, isTaken);
    case SyntaxKind.OptionalType:
      return optional(luau(node.type, isTaken));
    case SyntaxKind.FunctionType:
      return "Function";
    case SyntaxKind.UnionType: {
      const present = node.types.filter((part) => part.kind !== SyntaxKind.UndefinedKeyword);
      const parts = [...new Set(present.map((part) => luau(part, isTaken)))];
      const joined = parts.includes("any") ? "any" : parts.join(" | ");
      return present.length < node.types.length ? optional(joined) : joined;
    }
    case SyntaxKind.TypeReference:
      return named(ownName(node.typeName.getText()), node.typeArguments?.[0], isTaken);
    default:
      return "any";
  }
}

function named(name, inner, isTaken) {
  if (name === "CastsToEnum") return luau(inner, isTaken);
  if (name === "Array" || name === "ReadonlyArray") return `{${isTaken ? "any" : luau(inner, false)}}`;
  if (name === "Callback") return "Function";
  if (name === "RBXScriptSignal") return "RBXScriptSignal<...any>";
  if (name === "User" && isTaken) return "User | number";
  if (["ContentId", "BinaryString", "SharedString", "ProtectedString"].includes(name)) return "string";
  const isKnown = classes.has(name) || datatypes.has(name) || /^(Enum\.\w+|EnumItem|buffer|thread)$/.test(name);
  return isKnown ? name : "any";
}

function results(node) {
  if (node?.kind === SyntaxKind.VoidKeyword) return "";
  if (node?.typeName?.getText() !== "LuaTuple") return luau(node, false) === "any" ? "...any" : luau(node, false);
  const types = node.typeArguments[0].elements;
  return types?.every((it) => !ts.isRestTypeNode(it)) ? types.map((it) => luau(it, false)).join(", ") : "...any";
}

function parameters(node, isTaken) {
  const one = ({ name, type, dotDotDotToken, questionToken }) => {
    if (dotDotDotToken) return `...${luau(type.typeArguments?.[0], isTaken)}`;
    const word = name.getText().replace(/^(end|repeat|until|local|then|function)$/, "$1_");
    return `${word}: ${questionToken ? optional(luau(type, isTaken)) : luau(type, isTaken)}`;
  };
  return node.parameters.filter((it) => it.name.getText() !== "this").map(one).join(", ");
}

const callbackIn = (type) =>
  type && (ts.isFunctionTypeNode(type) ? type : (type.types ?? [type.type]).map(callbackIn).find(Boolean));

function row(member, isLibrary) {
  const name = member.name?.text ?? "new";
  const signature = member.parameters ? member : callbackIn(member.type);
  if (ts.isSetAccessor(member)) return ["property", name, "", luau(member.parameters[0].type, true)];
  if (ts.isGetAccessor(member)) return ["constant", name, "", luau(member.type, false)];
  if (signature && (isLibrary || signature === member)) {
    const kind = isLibrary ? "function" : "method";
    return [kind, OPERATORS[name] ?? name, parameters(signature, true), results(signature.type)];
  }
  if (signature) return ["callback", name, parameters(signature, false), ""];
  if (member.type.typeName?.getText() === "RBXScriptSignal") {
    const handler = member.type.typeArguments?.[0];
    return ["event", name, handler && ts.isFunctionTypeNode(handler) ? parameters(handler, false) : handler ? "...any" : "", ""];
  }
  const isConstant = member.modifiers?.some((it) => it.kind === SyntaxKind.ReadonlyKeyword);
  const type = luau(member.type, !isConstant);
  return [isConstant ? "constant" : "property", name, "", member.questionToken ? optional(type) : type];
}

function deprecation(member) {
  const tag = ts.getJSDocDeprecatedTag(member);
  return tag ? (/^\w+$/.exec(tag.comment ?? "")?.[0] ?? "-") : "";
}

function print(heading, nodes, isLibrary = false) {
  const members = nodes.flatMap((node) => node.members ?? [node.type]);
  const rows = members
    .filter((it) => !ts.isIndexSignatureDeclaration(it) && /^(?!_nominal)\w+$/.test(it.name?.text ?? "new"))
    .map((it) => [...row(it, isLibrary), deprecation(it)]);
  const isWritable = (name) => rows.some(([kind, other]) => kind === "property" && other === name);
  const kept = rows.filter(([kind, name]) => kind !== "constant" || !isWritable(name));
  const lines = new Set(kept.map((fields) => ["", ...fields].join("\t").trimEnd()));
  console.log([heading.join("\t").trimEnd(), ...lines].join("\n"));
}

console.log("# Generated by generate.mjs. Corrections belong in corrections.tsv.");
const handwritten = interfaces([...core, ...statements("macro_math")]);
for (const name of [...datatypes].filter((it) => !IN_PRELUDE.has(it))) {
  print(["datatype", name], handwritten.filter((node) => node.name.text === name));
}
for (const node of constructors.filter((it) => !IN_PRELUDE.has(constructed(it)))) {
  print(["library", constructed(node)], [node], true);
}
for (const name of [...classes].sort()) {
  const nodes = classNodes.filter((node) => ownName(node.name.text) === name);
  print(["class", name, ownName(baseOf(nodes[0]) ?? "")], nodes);
}
