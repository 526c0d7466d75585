// Follows the calls of a generator or an async function, which leave the stack and come back. The debugger can neither
// tell two such calls apart nor show what they yield. So a call is known by its generator, whose methods are wrapped,
// or by its promise and those that it awaits, which promise hooks report.

const { promiseHooks } = require("node:v8");
const { runInNewContext } = require("node:vm");
const { ask, hiddenProperties, releaseHandles, runIn, valueOf } = require("./trace-inspector.cjs");
const { rereadGenerator } = require("./trace-variables.cjs");

/** @typedef {import("./trace-recorder.cjs").Call} Call */
/** @typedef {import("./trace-recorder.cjs").Recorder} Recorder */
/** @typedef {import("node:inspector").Debugger.CallFrame} Frame */

/** @type {() => NodeJS.CallSite[]} It has a realm of its own, to leave the test's Error as it is. */
const callSites = runInNewContext("Error.stackTraceLimit = Infinity; Error.prepareStackTrace = (_, sites) => sites; () => new Error().stack");

/** @param {NodeJS.CallSite} site */
const functionKey = (site) => `${site.getFileName()?.replace(/\?.*/, "")}:${site.getEnclosingLineNumber()}:${site.getEnclosingColumnNumber()}`;

/** It listens before the function is known, since the first call has begun by the time that it stops. */
class ResumableCalls {
  /** @type {Recorder | undefined} */
  recorder;
  key = "";
  /** @type {(Call | undefined)[]} The calls on the stack, from the outermost in. Some may have left it since. */
  stack = [];
  /** @type {object[]} Every generator that is being resumed, from the outermost in. */
  resumed = [];
  /** @type {Promise<unknown> | undefined} */
  newestPromise;
  /** @type {WeakMap<object, Call>} The call of each generator, and the call that made each promise. */
  owners = new WeakMap();
  /** @type {WeakMap<object, boolean>} Whether the generators of each prototype are the function's. */
  prototypes = new WeakMap();
  /** @type {Map<Promise<unknown>, {call: Call, generator?: object}>} The promises that will tell how a call ended or what it yielded. */
  outcomes = new Map();
  /** @type {Promise<unknown>[]} Those of them that were resolved. The hook comes before their state is set. */
  unread = [];
  isMuted = false;
  /** @type {Function[]} */
  undoings = [];

  /** @param {(work: () => void) => void} guard @param {import("node:vm").Context} [context] */
  constructor(guard, context) {
    this.guard = guard;
    for (const prototype of runIn("[function* () {}, async function* () {}].map((f) => Object.getPrototypeOf(f.prototype))", context)) {
      for (const method of ["next", "return", "throw"]) this.wrap(prototype, method);
    }
    this.undoings.push(promiseHooks.createHook({
      init: (promise, parent) => guard(() => this.promiseMade(promise, parent)),
      before: (promise) => guard(() => this.reactTo(promise)),
      after: () => guard(() => this.reactTo(undefined)),
      settled: (promise) => void (this.outcomes.has(promise) && this.unread.push(promise)),
    }));
  }

  /** @param {any} prototype @param {string} method */
  wrap(prototype, method) {
    const [calls, original] = [this, prototype[method]];
    this.undoings.push(() => (prototype[method] = original));
    prototype[method] = function (/** @type {unknown} */ sent) {
      let [threw, result] = [true, /** @type {any} */ (undefined)];
      calls.guard(() => calls.resume(this));
      try {
        result = original.call(this, sent);
        threw = false;
        return result;
      } catch (error) {
        throw (result = error);
      } finally {
        calls.guard(() => calls.suspend(this, threw, result));
      }
    };
  }

  /** Takes up the call that has just stopped for the first time. @param {Recorder} recorder @param {Frame} frame */
  follow(recorder, { location }) {
    this.recorder = recorder;
    const site = callSites().find((found) => found.getLineNumber() === location.lineNumber + 1 && found.getColumnNumber() === (location.columnNumber ?? 0) + 1);
    if (!site) throw new Error("the function is not in V8's stack trace");
    this.key = functionKey(site);
    const generator = this.resumed.at(-1);
    if (recorder.subject.isGenerator && generator) this.enterGenerator(recorder, generator);
    else if (!recorder.subject.isGenerator && this.newestPromise) this.enterAsync(recorder, this.newestPromise, 0);
  }

  /** Gives the function's places on the stack, from the innermost out. */
  sites() {
    return callSites().filter((site) => !site.isAsync() && functionKey(site) === this.key);
  }

  /** @param {Recorder} recorder @param {number} below how many calls are on the stack under it */
  newCall(recorder, below) {
    return below === 0 ? recorder.enter() : recorder.enterFrom(this.stack[below - 1]);
  }

  /** Lets the program stop only while the recorded call runs. @param {Recorder} recorder */
  attend(recorder) {
    const { subject, isRecording } = recorder;
    if (isRecording !== subject.catchesThrows) subject.stopAt(isRecording ? subject.stops : [], isRecording);
    const skip = !this.stack.some((call) => recorder.records(call));
    if (skip !== this.isMuted) ask("Debugger.setSkipAllPauses", { skip });
    this.isMuted = skip;
  }

  /** @param {object} generator */
  resume(generator) {
    this.resumed.push(generator);
    if (this.recorder?.subject.isGenerator) this.enterGenerator(this.recorder, generator);
  }

  /** @param {Recorder} recorder @param {object} generator */
  enterGenerator(recorder, generator) {
    if (!this.isOwn(recorder, generator)) return;
    this.readOutcomes(recorder);
    if (recorder.subject.isAsync && this.stack.length > 0) this.stack.length = this.sites().length;
    const call = this.owners.get(generator) ?? this.newCall(recorder, this.stack.length);
    this.owners.set(generator, call);
    this.stack.push(call);
    this.attend(recorder);
  }

  /** @param {Recorder} recorder @param {object} generator */
  isOwn({ subject }, generator) {
    const prototype = Object.getPrototypeOf(generator);
    if (!this.prototypes.has(prototype)) {
      const maker = hiddenProperties(generator).get("[[GeneratorFunction]]");
      this.prototypes.set(prototype, subject.startsAt(maker && hiddenProperties(valueOf(maker)).get("[[FunctionLocation]]")?.value));
      releaseHandles();
    }
    return this.prototypes.get(prototype);
  }

  /** @param {object} generator @param {boolean} threw @param {any} result */
  suspend(generator, threw, result) {
    const [{ recorder }, call] = [this, this.owners.get(generator)];
    this.resumed.pop();
    if (!recorder || !call) return;
    this.stack.pop();
    if (recorder.records(call) && recorder.subject.isAsync) {
      this.outcomes.set(result, { call, generator });
      this.unread.push(result);
    } else {
      this.leaveGenerator(recorder, call, generator, threw, result);
    }
    this.attend(recorder);
  }

  /** @param {Recorder} recorder @param {Call} call @param {object} generator @param {boolean} threw @param {any} result */
  leaveGenerator(recorder, call, generator, threw, result) {
    if (!recorder.records(call)) return;
    if (threw) return recorder.leaveWith(call, "throw", result);
    if (!result.done) rereadGenerator(call.values, generator);
    // yield* passes on the results of any iterator, whose getters must not run twice.
    recorder.leaveWith(call, result.done ? "return" : "yield", Object.getOwnPropertyDescriptor(result, "value")?.value);
  }

  /** @param {Promise<unknown>} promise @param {Promise<unknown> | undefined} parent */
  promiseMade(promise, parent) {
    const { recorder } = this;
    if (!recorder) return void (this.newestPromise = promise);
    const { isAsync, isGenerator, location } = recorder.subject;
    if (!isAsync || (!recorder.isRecording && (parent || isGenerator))) return;
    const sites = this.sites();
    if (sites.length === 0) return;
    // An async function makes its own promise before any of its code runs.
    const isOpening = (Number(sites[0].getLineNumber()) - 1 - location.lineNumber || Number(sites[0].getColumnNumber()) - 1 - (location.columnNumber ?? 0)) <= 0;
    const call = this.stack[sites.length - 1];
    if (isOpening && !isGenerator && !parent) this.enterAsync(recorder, promise, sites.length - 1);
    else if (call) this.owners.set(promise, call);
  }

  /** @param {Recorder} recorder @param {Promise<unknown>} promise @param {number} below */
  enterAsync(recorder, promise, below) {
    this.readOutcomes(recorder);
    const call = this.newCall(recorder, below);
    this.stack.length = below;
    this.stack.push(call);
    if (recorder.records(call)) this.outcomes.set(promise, { call });
    this.attend(recorder);
  }

  /** Takes the start of a promise's reaction, which may resume the call that made the promise, or its end. @param {Promise<unknown> | undefined} promise */
  reactTo(promise) {
    if (!this.recorder?.subject.isAsync) return;
    this.readOutcomes(this.recorder);
    const call = promise && this.owners.get(promise);
    this.stack = call ? [call] : [];
    this.attend(this.recorder);
  }

  /** @param {Recorder} recorder */
  readOutcomes(recorder) {
    for (const promise of this.unread.splice(0)) {
      const outcome = this.outcomes.get(promise);
      if (!outcome || !recorder.records(outcome.call)) continue;
      const hidden = hiddenProperties(promise);
      const [state, result] = [hidden.get("[[PromiseState]]")?.value, hidden.get("[[PromiseResult]]")];
      // One that was resolved with another promise comes again when that settles.
      if (state === "pending" || !result) continue;
      this.outcomes.delete(promise);
      if (outcome.generator) this.leaveGenerator(recorder, outcome.call, outcome.generator, state === "rejected", valueOf(result));
      else recorder.leaveWith(outcome.call, state === "rejected" ? "throw" : "return", valueOf(result));
    }
  }

  /**
   * @param {import("node:inspector").Debugger.PausedEventDataType} pause
   * @param {Frame[]} frames the function's, from the outermost in @param {boolean} isThrow
   * @returns {string} how to go on
   */
  paused({ callFrames, data }, frames, isThrow) {
    const recorder = /** @type {Recorder} */ (this.recorder);
    this.readOutcomes(recorder);
    const call = this.stack[frames.length - 1];
    if (isThrow && frames.length > 0) recorder.seeThrow(this.stack, frames, data);
    else if (callFrames[0] === frames.at(-1) && recorder.records(call)) recorder.reach(call, callFrames[0]);
    this.attend(recorder);
    return "resume";
  }

  close() {
    for (const undo of this.undoings.splice(0)) undo();
    if (this.recorder) this.readOutcomes(this.recorder);
  }
}

module.exports = { ResumableCalls };
