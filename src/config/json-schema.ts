import * as z from "zod/mini";
import { reportSchema } from "../report/report.ts";
import { manifestSchema } from "../runs/agent-pipeline/manifest.ts";
import { scopeLockSchema } from "../runs/agent-pipeline/scope-lock.ts";
import { allChecks } from "./parse.ts";
import { LEVELS, settingsSchema } from "./schema.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The files of schemas/, by name. `npm run schemas` writes them. */
export function jsonSchemas(): Record<string, JsonSchema> {
  return {
    "config.json": titled("Rungate configuration", configSchema()),
    "manifest.json": titled(
      "Rungate manifest",
      fieldsSchema(manifestSchema, "pipeline_run", ["goal", "allowed_paths"]),
    ),
    "scope-lock.json": titled("Rungate scope lock", fieldsSchema(scopeLockSchema, "scope_lock", ["current_rung"])),
    "report.json": titled("Rungate report", convert(reportSchema)),
  };
}

function titled(title: string, schema: JsonSchema): JsonSchema {
  return { $schema: "http://json-schema.org/draft-07/schema#", title, ...schema };
}

/** Editors support draft 7 best. What is described is what people write, before defaults and transforms. */
function convert(schema: z.ZodMiniType, adjust?: (part: JsonSchema) => void): JsonSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    target: "draft-7",
    io: "input",
    override: ({ jsonSchema }) => adjust?.(jsonSchema),
  });
  return rest;
}

function configSchema(): JsonSchema {
  const level = z.enum(LEVELS);
  const settings = allChecks().map(({ id, options }) => {
    const shape = (options as z.ZodMiniObject | undefined)?.shape;
    return [id, z.optional(z.union([level, z.strictObject({ level: z.optional(level), ...shape })]))] as const;
  });
  const checks = z
    .optional(z.strictObject(Object.fromEntries(settings)))
    .check(z.describe("By check id: error, warning or off, or a map with `level` and that check's options."));
  return { ...convert(z.extend(settingsSchema, { checks }), allowEmptyKeys), type: ["object", "null"] as never };
}

/** A key whose entries are all commented out is null, which counts as absent. */
function allowEmptyKeys(part: JsonSchema): void {
  const orNull = (schema: JsonSchema): JsonSchema => {
    const { description, default: fallback, ...rest } = schema;
    return { description, default: fallback, anyOf: [...(rest.anyOf ?? [rest]), { type: "null" }] };
  };
  const { properties, additionalProperties: others } = part;
  if (typeof others === "object") part.additionalProperties = orNull(others);
  if (!properties) return;
  part.properties = Object.fromEntries(
    Object.entries(properties).map(([key, schema]) => [key, orNull(schema as JsonSchema)]),
  );
}

/** Fields sit under the wrapper or at the top level, beside keys that Rungate does not read. */
function fieldsSchema(schema: z.ZodMiniObject, wrapper: string, required: readonly string[]): JsonSchema {
  const fields = convert(schema, (part) => {
    // Rungate keeps the spelling of an unquoted entry, which other YAML readers take for a number.
    if (part.type === "array") part.items = { not: { anyOf: [{ type: "object" }, { type: "array" }] } };
  });
  return {
    ...fields,
    properties: { [wrapper]: fields, ...fields.properties },
    allOf: required.map((field) => ({
      anyOf: [
        { required: [field] },
        { required: [wrapper], properties: { [wrapper]: { type: "object", required: [field] } } },
      ],
    })),
  };
}
