// Counts the outermost calls, and reports the steps of the one that is wanted as they happen, so that a crash loses none.

const { emit } = require("./channel.cjs");
const { releaseHandles, valueOf } = require("./trace-inspector.cjs");
const { show } = require("./trace-values.cjs");
const { innerMark, outerMark, readFrame, unusedName } = require("./trace-variables.cjs");

/** @typedef {import("node:inspector").Debugger.CallFrame} Frame */
/** @typedef {import("./protocol").Step} Step */

/** Counting one call takes a few milliseconds. */
const mostCalls = 1000;

/** It starts with an assignment to a variable. An object's fields are read when they are shown, and so are never stale. */
const assignment = /^[\w$]+\s*(?:[-+*/%&|^?]*=(?!=)|\+\+|--)/;

class Call {
  /** The line that it is on, or 0 before its first step and after a yield. */
  line = 0;
  lastLine = 0;
  /** @type {Set<number>} The columns at which it has stopped since its last step. */
  columns = new Set();
  /** @type {import("./trace-variables.cjs").Values} As they were last seen. */
  values = new Map();
  /** @type {string | undefined} What was thrown through it, and may not have been caught. */
  thrown;
  /** Whether it last stopped before an assignment in a finally block. It may leave with no further stop. */
  isAssigningInFinally = false;
  hasEnded = false;

  /** @param {number} depth @param {boolean} isWanted */
  constructor(depth, isWanted) {
    this.depth = depth;
    this.isWanted = isWanted;
  }
}

class Recorder {
  calls = 0;
  steps = 0;
  /** Whether the wanted call has begun, and has neither ended nor been cut. */
  isRecording = false;
  hasStoppedCounting = false;
  /** @type {(Call | undefined)[]} The call that last stepped at each depth. */
  latest = [];

  /** @param {import("./trace-subject.cjs").Subject} subject */
  constructor(subject) {
    this.subject = subject;
    this.focus = subject.focus;
  }

  get isFinished() {
    return this.hasStoppedCounting && !this.isRecording;
  }

  /** @param {Call | undefined} call @returns {call is Call & {isWanted: true}} */
  records(call) {
    return this.isRecording && call !== undefined && call.isWanted && !call.hasEnded;
  }

  /** Begins a call that is made while no other is on the stack. */
  enter() {
    if (this.calls < Math.max(mostCalls, this.focus.call)) {
      emit({ kind: "traced", calls: ++this.calls });
    } else if (!this.hasStoppedCounting) {
      this.hasStoppedCounting = true;
      emit({ kind: "note", text: `The test makes more than ${this.calls} calls, and the later ones were not counted. A larger --call reaches them.` });
    }
    const isWanted = this.calls === this.focus.call && !this.hasStoppedCounting;
    this.isRecording ||= isWanted;
    return new Call(0, isWanted);
  }

  /** @param {Call | undefined} caller */
  enterFrom(caller) {
    return new Call((caller?.depth ?? 0) + 1, this.records(caller));
  }

  /** Takes a stop in a call's own code. V8 stops several times on most lines. @param {Call} call @param {Frame} frame */
  reach(call, frame) {
    if (!this.subject.isInFinally(frame.location)) call.thrown = undefined;
    call.isAssigningInFinally = !frame.returnValue && this.assignsInFinally(frame.location);
    const { columnNumber = 0 } = frame.location;
    const line = frame.returnValue ? call.lastLine || this.focus.statements[0] : this.subject.lineOf(frame.location);
    if (line === undefined) return;
    const isStep = frame.returnValue ? call.lastLine === 0 : line !== call.line || call.columns.has(columnNumber);
    call.values = readFrame(this.subject, frame, line);
    if (isStep) this.step(call, line);
    call.columns.add(columnNumber);
  }

  /** @param {Frame["location"]} location */
  assignsInFinally(location) {
    const { script } = this.subject;
    return this.subject.isInFinally(location) && assignment.test(script.text.slice(script.offsetOf(location)));
  }

  /** Takes a throw, which any of the calls on the stack may catch. @param {(Call | undefined)[]} calls @param {Frame[]} frames theirs @param {any} handle */
  seeThrow(calls, frames, handle) {
    const thrown = this.show(valueOf(handle));
    calls.forEach((call, i) => {
      if (frames[i] && this.records(call)) [call.thrown, call.values] = [thrown, readFrame(this.subject, frames[i], call.lastLine)];
    });
  }

  /** @param {Call} call @param {number} line */
  step(call, line) {
    if (this.steps++ === this.focus.most_steps) {
      this.isRecording = false;
      return emit({ kind: "traced", calls: this.calls, cut: true });
    }
    this.switchTo(call);
    call.line = call.lastLine = line;
    call.columns.clear();
    this.report(call, "line");
  }

  /** Steps are told apart only by their depth, so of two calls that take turns at one, each must be seen to give way. @param {Call} call */
  switchTo(call) {
    const other = this.latest[call.depth];
    if (other && other !== call && other.line !== 0) {
      this.report(other, "yield");
      other.line = 0;
    }
    this.latest[call.depth] = call;
  }

  /** @param {Call | undefined} call @param {"return" | "throw" | "yield"} event @param {string} value */
  leave(call, event, value) {
    // It has gone on within one statement, as yield* does.
    if (this.records(call) && call.line === 0 && call.lastLine !== 0 && (event === "yield" || value !== "")) this.step(call, call.lastLine);
    if (!this.records(call)) return;
    if (call.isAssigningInFinally && event !== "yield") {
      emit({ kind: "note", text: `V8 does not stop after the last statement of a finally block, so what line ${call.lastLine} assigns is not shown.` });
    }
    if (call.line !== 0 || call.depth === 0) this.report(call, event, value);
    [call.line, call.hasEnded] = [0, event !== "yield"];
    if (call.hasEnded && call.depth === 0) this.isRecording = false;
  }

  /** @param {Call | undefined} call @param {"return" | "throw" | "yield"} event @param {unknown} value */
  leaveWith(call, event, value) {
    if (this.records(call)) this.leave(call, event, event === "return" && value === undefined ? "" : this.show(value));
  }

  /** @param {unknown} value */
  show(value) {
    return show(value, this.focus.value_length);
  }

  /** @param {Call} call @param {Step["event"]} event @param {string} [value] */
  report(call, event, value) {
    // A compiler may have renamed an inner variable, which in the source has the name of an outer one.
    /** @type {import("./trace-variables.cjs").Values} */
    const named = new Map();
    for (const [name, held] of call.values) {
      const written = this.subject.sourceName(name.replaceAll(innerMark, "").replace(outerMark, ""));
      if (written !== undefined) named.set(name.endsWith(outerMark) ? written + outerMark : unusedName(written, named), held);
    }
    const variables = Array.from(named, ([name, held]) => ({ name, value: this.show(held) }));
    emit({ kind: "traced", calls: this.calls, step: { depth: call.depth, event, line: call.lastLine, variables, value } });
    releaseHandles();
  }
}

module.exports = { Call, Recorder };
