/**
 * Lets objects with private fields work behind a `Proxy`, such as the one that Vue's `ref()` makes.
 * A method that is called on a proxy gets the proxy as `this`, and that has no private fields.
 */

const SELF: unique symbol = /* @__PURE__ */ Symbol.for('zkdilithium.self');

/** Gives a new object a fixed property that refers to itself, for {@link unwrap} to find. */
export function allowProxies<T extends object>(object: T): T {
  return Object.defineProperty(object, SELF, { value: object });
}

/** The object behind any proxies, or else the object itself. */
export function unwrap<T extends object>(object: T): T {
  // A plain read would go through the `get` trap, where a deep proxy wraps its answer again. The
  // descriptor of a fixed property is something that no proxy may change.
  return Object.getOwnPropertyDescriptor(object, SELF)?.value ?? object;
}
