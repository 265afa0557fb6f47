import Database from 'better-sqlite3';
import express from 'express';
import { sqliteStore } from 'zkdilithium/privacy-pass';
import { nodeGuard, nodeHandler } from 'zkdilithium/privacy-pass/node';
import { UnlinkableOrigin } from 'zkdilithium/privacy-pass/unlinkable';
import { showArticle, showFront } from './pages.mjs'; // your site

const origin = new UnlinkableOrigin({
  name: 'news.localhost:8003',
  issuerName: 'library.localhost:8001',
  issuerUrl: 'http://127.0.0.1:8001',
  store: sqliteStore(new Database('news.db')),
  limit: 3,
  window: 86400,
});
await origin.ready();
const adults = nodeGuard(origin, {
  bounds: { born: { max: 'today-18y' } },
  oneOf: { branch: ['Central', 'Harbour', 'Hillside'] },
  wallets: ['http://wallet.localhost:8002'],
});

express()
  .post('/.well-known/zkdilithium/enter', nodeHandler(origin.enter))
  .get('/', showFront)
  .get('/articles/:id', adults, showArticle)
  .listen(8003, '127.0.0.1');
