// validate.js SCHEMA FILE...: fails unless each file is UTF-8 and JSON that fits the schema.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Ajv from "ajv";

const read = (path) =>
  JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)));

const [schema, ...files] = process.argv.slice(2);
const ajv = new Ajv({ format: "full", schemaId: "auto", validateSchema: false, logger: false });
const fits = ajv.compile(read(schema));
for (const file of files) assert.ok(fits(read(file)), `${file}: ${ajv.errorsText(fits.errors)}`);
