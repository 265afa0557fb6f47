/**
 * The entries of the package. The builds, `package.json`, the stubs for older resolvers and the API
 * reports all follow from this table. After changing it, run `npm run api-report -- --update`.
 */

/** Each entry's subpath, and where it runs. One that runs anywhere also gets the edge builds. */
const TABLE: Record<string, 'anywhere' | 'node'> = {
  '.': 'anywhere',
  './native': 'node',
  './zk': 'anywhere',
  './credentials': 'anywhere',
  './credentials/native': 'node',
  './credentials/worker': 'anywhere',
  './privacy-pass': 'anywhere',
  './privacy-pass/linkable': 'anywhere',
  './privacy-pass/unlinkable': 'anywhere',
  './privacy-pass/node': 'node',
};

export interface Entry {
  /** The key in `exports`. */
  subpath: string;
  /** The source is `js/<name>.ts`, and each build of it `<name>.js`. `./a/b` has the name `a-b`. */
  name: string;
  portable: boolean;
}

export const ENTRIES: Entry[] = Object.entries(TABLE).map(([subpath, where]) => ({
  subpath,
  name: subpath === '.' ? 'index' : subpath.slice(2).replaceAll('/', '-'),
  portable: where === 'anywhere',
}));

/** The export conditions of runtimes that may not compile bytes. Each has its folder in `dist/`. */
export const EDGE_CONDITIONS = ['workerd', 'edge-light'] as const;
export type EdgeCondition = (typeof EDGE_CONDITIONS)[number];

function listConditions({ name, portable }: Entry): object {
  const edge = (portable ? EDGE_CONDITIONS : []).map((condition) => [
    condition,
    { types: `./dist/esm/${name}.d.ts`, default: `./dist/${condition}/${name}.js` },
  ]);
  return {
    ...Object.fromEntries(edge),
    import: `./dist/esm/${name}.js`,
    require: `./dist/cjs/${name}.js`,
  };
}

/**
 * A resolver that ignores `exports` takes a subpath for a folder. These are the manifests that send
 * it on from there, by their paths.
 */
export const STUBS: Map<string, object> = new Map(
  ENTRIES.filter(({ subpath }) => subpath !== '.').map(({ subpath, name }) => {
    const dist = `${subpath.slice(2).replace(/[^/]+/g, '..')}/dist`;
    const stub = {
      main: `${dist}/cjs/${name}.js`,
      module: `${dist}/esm/${name}.js`,
      types: `${dist}/cjs/${name}.d.ts`,
    };
    return [`${subpath.slice(2)}/package.json`, stub];
  }),
);

/** The fields of `package.json` that follow from the table. */
export const MANIFEST_FIELDS = {
  files: ['dist', 'docs', 'js/cli/bin.mjs', 'native/*.node', 'native/*.txt', ...STUBS.keys()],
  exports: {
    ...Object.fromEntries(ENTRIES.map((entry) => [entry.subpath, listConditions(entry)])),
    './package.json': './package.json',
  },
};
