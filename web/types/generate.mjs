// Writes TypeScript types for the HTTP API and the socket, from the files in openapi/.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import openapiTS, { astToString } from "openapi-typescript";

const folder = new URL("generated/", import.meta.url);

async function read(name) {
  return JSON.parse(await readFile(new URL(`../../openapi/${name}`, import.meta.url), "utf8"));
}

async function write(name, document) {
  // A field with a default may be left out of a request.
  const types = await openapiTS(document, { defaultNonNullable: false, silent: true });
  await writeFile(new URL(name, folder), astToString(types));
}

/** The socket's schemas as an OpenAPI document, with a union for each direction. */
function asOpenApi({ info, operations, components }) {
  const payload = ({ $ref }) => components.messages[$ref.split("/").at(-1)].payload;
  const union = (operation) => ({ oneOf: operation.messages.map(payload) });
  const schemas = {
    ...components.schemas,
    ClientMessage: union(operations.receiveFromClient),
    ServerMessage: union(operations.sendToClient),
  };
  return { openapi: "3.1.0", info, paths: {}, components: { schemas } };
}

await mkdir(folder, { recursive: true });
await write("http.d.ts", await read("openapi.json"));
await write("socket.d.ts", asOpenApi(await read("asyncapi.json")));
