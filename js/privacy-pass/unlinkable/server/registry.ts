/** The routes of an origin, by a digest that a later request names. */

/** A program may make a route for each request, with a policy of its own. */
const MAX_ROUTES = 4096;

export class Registry<Route> {
  /** The one that was needed last. */
  latest: Route | undefined;
  readonly #routes = new Map<string, Route>();

  get(digest: string): Route | undefined {
    return this.#routes.get(digest);
  }

  /** Lists a route as the one that was needed last, and forgets the one that has waited longest. */
  register(digest: string, route: Route): void {
    this.#routes.delete(digest);
    for (const oldest of this.#routes.keys()) {
      if (this.#routes.size < MAX_ROUTES) break;
      this.#routes.delete(oldest);
    }
    this.#routes.set(digest, route);
    this.latest = route;
  }
}
