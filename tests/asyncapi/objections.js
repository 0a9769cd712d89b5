// Reads a JSON list of AsyncAPI documents, and prints the parser's errors and warnings for each.
import { readFileSync } from "node:fs";
import { Parser } from "@asyncapi/parser";

const WARNING = 1;
const parser = new Parser();
const objections = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  const diagnostics = await parser.validate(text);
  objections.push(
    diagnostics.filter((d) => d.severity <= WARNING).map((d) => `${d.path.join(".")}: ${d.message}`),
  );
}
console.log(JSON.stringify(objections));
