import assert from "node:assert/strict";
import { test } from "node:test";
import { Router } from "./router.js";

const router = new Router()
  .add("profile", "GET", "/users/me")
  .add("user", "GET", "/users/:id")
  .add("remove", "DELETE", "/users/:id")
  .add("file", "GET", "/files/*path")
  .add("blob", "GET", "/repos/:repo/*path");

test("earlier routes win", () => {
  assert.equal(router.resolve("GET", "/users/me").name, "profile");
});

test("decodes a parameter", () => {
  assert.deepEqual(router.resolve("GET", "/users/a%20b").params, { id: "a b" });
});

test("ignores the query and a trailing slash", () => {
  assert.deepEqual(router.resolve("GET", "/users/7/?tab=posts").params, { id: "7" });
});

test("unknown path is not found", () => {
  assert.equal(router.resolve("GET", "/users/7/posts").status, 404);
});

test("malformed escape is refused", () => {
  assert.equal(router.resolve("GET", "/users/%zz").status, 400);
});

test("lists the allowed methods", () => {
  assert.deepEqual(router.resolve("PUT", "/users/7"), { status: 405, allow: ["GET", "DELETE"] });
});

test("wildcard matches at any depth", () => {
  assert.equal(router.resolve("GET", "/files/a/b/c/d").name, "file");
});

test("wildcard captures the rest", () => {
  assert.deepEqual(router.resolve("GET", "/files/css/site.css").params, { path: "css/site.css" });
});

test("wildcard follows a parameter", () => {
  assert.deepEqual(router.resolve("GET", "/repos/site/LICENSE").params, { repo: "site", path: "LICENSE" });
});
