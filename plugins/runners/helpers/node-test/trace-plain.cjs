// Follows the calls of a function that is neither async nor a generator. V8 does not say when a call begins or is left
// by a throw, so this steps until it is seen to be off the stack. A call that is only counted is stepped out of.

const { emit } = require("./channel.cjs");
const { valueOf } = require("./trace-inspector.cjs");
const { findUnseenReturns, predictReturn } = require("./trace-returns.cjs");
const { coincide } = require("./trace-subject.cjs");
const { unprintable } = require("./trace-values.cjs");

/** @typedef {import("node:inspector").Debugger.CallFrame} Frame */
/**
 * @typedef {object} Running
 * @property {import("./trace-recorder.cjs").Call} call
 * @property {number} height that of the whole stack
 * @property {Frame["location"]} opening where it first stopped
 * @property {{statement: import("./trace-returns.cjs").UnseenReturn, show: () => string}} [leaving] set while it makes a return that will not be seen
 */

// Taken now, since tests may fake it.
const later = queueMicrotask;

class PlainCalls {
  /** @type {Running[]} From the outermost in. */
  stack = [];

  /** @param {import("./trace-recorder.cjs").Recorder} recorder @param {(work: () => void) => void} guard */
  constructor(recorder, guard) {
    this.recorder = recorder;
    this.subject = recorder.subject;
    this.guard = guard;
    this.unseenReturns = findUnseenReturns(this.subject);
  }

  /**
   * @param {import("node:inspector").Debugger.PausedEventDataType} pause
   * @param {Frame[]} frames the function's, from the outermost in @param {boolean} isThrow
   * @returns {string} how to go on
   */
  paused({ callFrames, data }, frames, isThrow) {
    const { recorder, subject, stack } = this;
    const [top] = callFrames;
    this.unwind(frames.length);
    if (frames.length === 0) return "resume";
    if (isThrow) {
      recorder.seeThrow(stack.map(({ call }) => call), frames, data);
      return "stepOver";
    }
    if (frames.length > 1 && !recorder.isRecording) {
      if (this.unseenReturns.length > 0) return this.watchEnds();
      subject.runWithoutStepping();
      return "stepOut";
    }
    if (top !== frames.at(-1)) return "stepOut";

    const known = stack[frames.length - 1];
    const isBack = known && coincide(top.location, known.opening);
    // Built-in code, such as map or a promise, may call again with no stop in between.
    if (known && (known.height !== callFrames.length || (isBack && (known.leaving || !subject.opensInLoop(known.opening))))) this.unwind(frames.length - 1);
    const running = stack[frames.length - 1] ?? this.enter(callFrames);
    if (recorder.records(running.call)) recorder.reach(running.call, top);
    if (top.returnValue) {
      if (recorder.records(running.call)) recorder.leaveWith(running.call, "return", valueOf(top.returnValue));
      this.unwind(stack.length - 1);
      return stack.length === 0 ? "resume" : "stepOut";
    }
    this.noteLeaving(running, top);
    if (recorder.isRecording) {
      subject.stopAt(subject.stops, true);
      return "stepOver";
    }
    if (this.unseenReturns.length > 0) return this.watchEnds();
    // A step out would pass over further calls by built-in code, and be slow to leave a deep recursion.
    const wouldRepeat = subject.openings.length > 1 || (isBack && running === known);
    subject.stopAt(wouldRepeat ? subject.returns : [...subject.openings, ...subject.returns], false);
    return "stepOut";
  }

  /** Counts the calls of a function that cannot be stepped out of, at the cost of stopping in the calls within them. */
  watchEnds() {
    const { subject } = this;
    const mayLoop = subject.openings.some((opening) => subject.opensInLoop(opening));
    subject.stopAt(mayLoop ? [...subject.openings, ...subject.returns, ...this.unseenReturns.map(({ stop }) => stop)] : subject.openings, false);
    return mayLoop ? "stepOut" : "resume";
  }

  /** @param {Running} running @param {Frame} frame */
  noteLeaving(running, { location, callFrameId }) {
    const offset = this.subject.script.offsetOf(location);
    const statement = this.unseenReturns.find(({ start, end }) => start <= offset && offset < end);
    if (statement?.start === offset) {
      running.leaving = { statement, show: this.recorder.isRecording ? predictReturn(statement, callFrameId, this.subject.focus.value_length) : () => "" };
    } else if (statement !== running.leaving?.statement && !this.subject.isInFinally(location)) {
      running.leaving = undefined;
    }
  }

  /** @param {Frame[]} callFrames @returns {Running} */
  enter(callFrames) {
    const caller = this.stack.at(-1)?.call;
    // A throw that an async function turns into a rejection may stop nowhere. No call is on the stack of a microtask.
    if (!caller) later(() => this.guard(() => this.unwind(0)));
    const running = { call: caller ? this.recorder.enterFrom(caller) : this.recorder.enter(), height: callFrames.length, opening: callFrames[0].location };
    this.stack.push(running);
    return running;
  }

  /** Ends the calls that are no longer on the stack. @param {number} left how many are */
  unwind(left) {
    for (const { call, leaving } of this.stack.splice(left).reverse()) {
      if (!this.recorder.records(call)) continue;
      const foreseen = leaving?.show() ?? unprintable;
      if (call.thrown === undefined && foreseen === unprintable) {
        emit({ kind: "note", text: "V8 does not show what is returned out of a for-of loop or through a finally block, and it could not be worked out without side effects." });
      }
      this.recorder.leave(call, call.thrown === undefined ? "return" : "throw", call.thrown ?? foreseen);
    }
    if (left === 0) this.subject.stopAt(this.subject.openings, false);
  }

  close() {
    this.unwind(0);
  }
}

module.exports = { PlainCalls };
