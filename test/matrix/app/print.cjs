const entries = {
  main: require('zkdilithium'),
  credentials: require('zkdilithium/credentials'),
  common: require('zkdilithium/privacy-pass'),
  privacyPass: require('zkdilithium/privacy-pass/linkable'),
  zk: require('zkdilithium/zk'),
};

import('./probe-all.js')
  .then(({ probeAll }) => probeAll(entries))
  .then((report) => console.log(JSON.stringify(report)));
