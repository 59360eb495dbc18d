export * from "./dist/js/client/index.js";
export type * as Api from "./dist/types/api.js";
