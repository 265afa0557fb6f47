export * as main from 'zkdilithium';
export * as credentials from 'zkdilithium/credentials';
export * as privacyPass from 'zkdilithium/privacy-pass';
export * as zk from 'zkdilithium/zk';
