import { Ajv, type ValidateFunction } from "ajv";
import addFormats from "ajv-formats";
import { readPackageJson } from "../project.ts";
import type { Json, WebhookEvent } from "./model.ts";

const ANNOTATIONS = ["example", "examples", "description", "title", "discriminator", "default", "nullable"];

/** Compiles only the schemas that are used: the whole description would take minutes. */
function openDescription(path: string) {
  const document = readPackageJson<Json>(path);
  const ajv = new Ajv({
    strict: false,
    validateSchema: false,
    inlineRefs: false,
    logger: false,
    code: { optimize: false },
  });
  addFormats(ajv);
  const added = new Set<string>();
  const compiled = new Map<Json, ValidateFunction>();
  const follow = (node: Json): Json =>
    node.$ref
      ? node.$ref
          .split("/")
          .slice(1)
          .reduce((at: Json, key: string) => at[key], document)
      : node;

  function convert(schema: Json): Json {
    if (typeof schema !== "object") return schema;
    const result = Object.fromEntries(Object.entries(schema).filter(([key]) => !ANNOTATIONS.includes(key)));
    if (schema.$ref) {
      result.$ref = schema.$ref.split("/").at(-1);
      if (!added.has(result.$ref)) {
        added.add(result.$ref);
        ajv.addSchema(convert(follow(schema)), result.$ref);
      }
    }
    for (const key of ["items", "additionalProperties", "not"]) if (schema[key]) result[key] = convert(schema[key]);
    for (const key of ["allOf", "anyOf", "oneOf"]) if (schema[key]) result[key] = schema[key].map(convert);
    if (schema.properties) {
      result.properties = Object.fromEntries(
        Object.entries<Json>(schema.properties).map(([key, one]) => [key, convert(one)]),
      );
    }
    return schema.nullable ? { if: { type: "null" }, else: result } : result;
  }

  function check(schema: Json, value: unknown): string[] {
    const validate = compiled.get(schema) ?? ajv.compile(convert(schema));
    compiled.set(schema, validate);
    return validate(value) ? [] : [ajv.errorsText(validate.errors)];
  }
  return { document, follow, check };
}

let rest: ReturnType<typeof openDescription> | undefined;
let webhooks: typeof rest;

function operationOf(route: string) {
  rest ??= openDescription("@octokit/openapi/generated/api.github.com.json");
  const [method = "", path = ""] = route.split(" ");
  const operation: Json | undefined = rest.document.paths[path]?.[method.toLowerCase()];
  if (!operation) throw new Error(`GitHub's description has no ${route}`);
  return { ...rest, operation };
}

export function requestFaults(route: string, query: Record<string, string>, body: Json): string[] {
  const { operation, follow, check } = operationOf(route);
  const parameters: Json[] = (operation.parameters ?? []).map(follow);
  const faults = Object.entries(query).flatMap(([name, value]) => {
    const schema = parameters.find((parameter) => parameter.in === "query" && parameter.name === name)?.schema;
    if (!schema) return [`there is no parameter ${name}`];
    return check(schema, schema.type === "integer" ? Number(value) : value).map((fault) => `${name}: ${fault}`);
  });
  const schema = operation.requestBody?.content["application/json"]?.schema;
  return schema ? [...faults, ...check(schema, body)] : faults;
}

export function responseFaults(route: string, status: number, body: unknown): string[] {
  const { operation, follow, check } = operationOf(route);
  if (!operation.responses[status]) return [`${status} is not a documented status`];
  const schema = follow(operation.responses[status]).content?.["application/json"]?.schema;
  return schema ? check(schema, body) : [];
}

export function webhookFaults({ name, payload }: WebhookEvent): string[] {
  webhooks ??= openDescription("@octokit/openapi-webhooks/generated/api.github.com.json");
  const key = [name, payload.action].filter(Boolean).join("-").replaceAll("_", "-");
  const schema = webhooks.document.components.schemas[`webhook-${key}`];
  return schema ? webhooks.check(schema, JSON.parse(JSON.stringify(payload))) : [`GitHub has no event ${key}`];
}
