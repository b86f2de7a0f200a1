import type { Json } from "./model.ts";

/** A refusal that GitHub itself would give. Any other exception is a fault of the stand-in. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: Json = {},
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export function notFound(message = "Not Found"): never {
  throw new ApiError(404, message);
}

export function invalid(resource: string, field: string, message: string): never {
  throw new ApiError(422, "Validation Failed", { errors: [{ resource, field, code: "custom", message }] });
}
