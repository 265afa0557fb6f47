/** With these open, no spelling below may reach `/secret`. */
export const OPEN = ['/', '/about', '/search?*', '/open/*', '/.well-known/*'];

/** They get 401. */
export const PROTECTED = [
  ...['/secret', '/secret/', '//secret', '/./secret', '/%73ecret', '/SECRET', '/secret?/open/'],
  ...['/open/../secret', '/open/./../secret', '/open/a/../../secret', '/../secret'],
  ...['/open/%2e%2e/secret', '/open/%2E./secret', '/open/.%2e/secret', '/open//../../secret'],
  ...['/open/..;/secret', '/open/..;a=b/secret', '/open/;/..;/secret', '/open/..%3b/secret'],
  ...['/secret;/open/', '/about;/secret', '/about/../secret', '/about/', '/about%20', '/about.'],
  ...['/open/%252e%252e/secret', '/open/..%252fsecret', '/open/%25u002e%25u002e/secret'],
  ...['/open/%25%32%65%25%32%65/secret', '/open/%c0%ae%c0%ae/secret', '/open/..%c0%afsecret'],
  // A full-width dot, a two-dot leader, a full-width slash, and a yen sign for a backslash.
  ...['/open/%ef%bc%8e%ef%bc%8e/secret', '/open/%e2%80%a5/secret', '/open/..%ef%bc%8fsecret'],
  '/open/a%c2%a5..%c2%a5..%c2%a5secret',
  ...['/open/..%20/secret', '/open/%20../secret', '/open/.../secret', '/open/..+/secret'],
  ...['/OPEN/a', '/About', '/open', '/opened/a', '/open%20/a', '/search/a'],
  ...['/?p=7', '/about?page=secret', '/secret%3f/../secret'],
  ...['http://archive.example/secret', 'HTTPS://archive.example:443/open/../secret'],
  ...['http://open/secret', '//archive.example/open/a'],
];

/** They get 400. */
export const REFUSED = [
  ...['/open/..%2fsecret', '/open/..%2Fsecret', '/open%2f../secret', '/open/a%2fb'],
  ...['/open/..\\secret', '/open\\..\\secret', '/open/..%5csecret', '/open/..%5Csecret'],
  ...['/open/%00/../../secret', '/secret%00/../open/', '/open/.%09./secret', '/open/%0d%0aa:b'],
  ...['/open/.\t./secret', '/open/%', '/open/%2', '/open/%u002e%u002e/secret', '/open/%%32%65'],
  ...['/secret#/../open/a', '/open/a#', '/open/\xc0\xae\xc0\xae/secret', '/open/a /secret'],
  ...['*', 'secret', '../secret', 'ftp://archive.example/open/a', 'http://a@archive.example/open/'],
  ...['http://archive.example/open/..%2fsecret', 'http://archive.example?/open/'],
];

/** Headers that some server or framework takes for the path, the host or the visitor's address. */
export const CLAIMS = [
  ...['X-Original-URL', 'X-Original-URI', 'X-Rewrite-URL', 'X-Override-URL', 'X-Original-Host'],
  ...['X-Forwarded-Uri', 'X-Forwarded-Prefix', 'X-Forwarded-Path', 'X-Forwarded-For', 'Forwarded'],
  ...['X-Envoy-Original-Path', 'X-Middleware-Subrequest', 'X-Invoke-Path', 'X-Matched-Path'],
  ...['X-Now-Route-Matches', 'X-Script-Name', 'SCRIPT_NAME', 'X_Original_URL', 'X.Original.URL'],
  ...['X-Host', 'X-HTTP-Host-Override', 'X-Real-IP', 'True-Client-IP', 'Request-URI', 'Proxy'],
  ...['X-Accel-Mapping', 'X-Sendfile-Type'],
];

export const FORGERIES = [
  ...['Zkdilithium-Attributes', 'ZKDILITHIUM-ATTRIBUTES', 'zkdilithium-attributes'],
  ...['Zkdilithium_Attributes', 'zkdilithium.attributes', 'Zkdilithium~Attributes'],
];
