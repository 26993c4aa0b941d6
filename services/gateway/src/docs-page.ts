// The page at /docs. Every URL in it is relative, so that it works below any prefix and by any host name.

/** It loads and calls nothing but its own origin. Swagger UI styles elements inline, and has icons as data. */
export const DOCS_POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";

export const DOCS_HTML = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Longhaul API</title>
    <link rel="icon" href="data:,">
    <link rel="stylesheet" href="docs/swagger-ui.css">
    <script defer src="docs/swagger-ui-bundle.js"></script>
    <script type="module" src="docs/start.js"></script>
  </head>
  <body>
    <main id="docs">This page needs JavaScript. It shows <a href="openapi.json">openapi.json</a>.</main>
  </body>
</html>
`;

/**
 * Requests go to where the page came from, which need not be the public URL. The page offers only the credentials that
 * can be pasted, since signing in would need another origin.
 */
export const DOCS_SCRIPT = `const root = new URL("..", import.meta.url).href;
const spec = await (await fetch(root + "openapi.json")).json();
const schemes = Object.entries(spec.components.securitySchemes).filter(([, { type }]) => /^(http|apiKey)$/.test(type));
spec.components.securitySchemes = schemes.length > 0 ? Object.fromEntries(schemes) : undefined;
SwaggerUIBundle({
  dom_id: "#docs",
  spec: { ...spec, servers: [{ url: root.slice(0, -1) }] },
  deepLinking: true,
  tryItOutEnabled: true,
  validatorUrl: null,
});
`;
