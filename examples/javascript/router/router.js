// Matches URL paths to patterns such as "/users/:id" and "/files/*path".

/** @typedef {Record<string, string>} Params */
/** @typedef {{name: string, method: string, pattern: string[]}} Route */
/** @typedef {{status: number, name?: string, params?: Params, allow?: string[]}} Result */

/**
 * @param {string} path
 * @returns {string[]}
 */
function split(path) {
  return path.split("/").filter((segment) => segment !== "");
}

/**
 * @param {string[]} pattern
 * @param {string[]} segments
 * @returns {Params | null}
 */
function match(pattern, segments) {
  /** @type {Params} */
  const params = {};
  for (const [i, part] of pattern.entries()) {
    if (i >= segments.length) {
      return null;
    }
    if (part.startsWith("*")) {
      params[part.slice(1)] = segments.slice(i + 1).join("/");
      return params;
    }
    if (part.startsWith(":")) {
      params[part.slice(1)] = segments[i];
    } else if (part !== segments[i]) {
      return null;
    }
  }
  return pattern.length === segments.length ? params : null;
}

export class Router {
  /** @type {Route[]} */
  #routes = [];

  /**
   * Adds a route. Earlier routes win.
   * @param {string} name
   * @param {string} method
   * @param {string} pattern
   * @returns {this}
   */
  add(name, method, pattern) {
    this.#routes.push({ name, method, pattern: split(pattern) });
    return this;
  }

  /**
   * @param {string} method
   * @param {string} url a path, with or without a query
   * @returns {Result}
   */
  resolve(method, url) {
    let segments;
    try {
      segments = split(url.split("?")[0]).map(decodeURIComponent);
    } catch {
      return { status: 400 };
    }
    /** @type {Set<string>} */
    const allow = new Set();
    for (const route of this.#routes) {
      const params = match(route.pattern, segments);
      if (!params) {
        continue;
      }
      if (route.method === method) {
        return { status: 200, name: route.name, params };
      }
      allow.add(route.method);
    }
    return allow.size > 0 ? { status: 405, allow: [...allow] } : { status: 404 };
  }
}
