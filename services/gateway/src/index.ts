export { readCardKeys } from "./card-keys.ts";
export { CardSigner } from "./card-signer.ts";
export { consoleSignIn } from "./console-page.ts";
export { createGateway } from "./gateway.ts";
export { createHandlers } from "./handlers.ts";
export { interfaceLister } from "./interfaces.ts";
