"""A process that has loaded the tool but none of the project, and forks for each request.

One such fork may stay, primed: it has loaded some tests, and forks in its turn for each edit that is screened.
"""

from __future__ import annotations

import atexit
import faulthandler
import gc
import importlib
import os
import random
import select
import signal
import sys
import threading
import traceback

from . import preload
from .progress import Progress
from .sources import Sources
from .tracing import Journal
from .wire import Message, Request, Settings, Wire, encode

# How much is done before the fork: nothing, importing the tool, or also loading its settings and plugins.
COLD, IMPORTED, CONFIGURED = range(3)


class ForkServer:
    def __init__(self, wire: Wire, sources: Sources) -> None:
        self.sources = sources
        self._wire, self._journal = wire, Journal()
        self.progress: Progress | None = None
        self._to_primed: int | None = None

    def serve(self) -> Progress:
        if self.progress is None:
            self.progress = self._serve_forks() if hasattr(os, "fork") else self._serve_once()
        return self.progress

    def _serve_once(self) -> Progress:
        self._wire.send("ready", notes=self.sources.notes, once=True)
        progress = Progress(Request(self._wire.receive()["request"]), self._wire, self.sources, self._journal)
        main = threading.get_ident()

        def await_interrupt() -> None:
            self._wire.receive()
            progress.interrupt(sys._current_frames().get(main))

        threading.Thread(target=await_interrupt, daemon=True).start()
        return progress

    def _serve_forks(self) -> Progress:
        if self.sources.settings.warmth > COLD and not preload.is_clean(self.sources):
            self._wire.send("unfit")
            os._exit(0)
        self._wire.send("ready", notes=self.sources.notes)
        request = self._fork_for_each_request()
        progress = Progress(request, self._wire, self.sources, self._journal)
        # Tests have their own uses for SIGALRM and SIGUSR1. faulthandler gives the stack of a hang in C.
        signal.signal(signal.SIGVTALRM, lambda _, frame: progress.interrupt(frame))
        faulthandler.register(signal.SIGVTALRM, self._wire.log, all_threads=False, chain=True)
        if request.prime:
            progress.prime(self._stay_primed)
        return progress

    def _fork_for_each_request(self) -> Request:
        """Returns only in the forks."""
        woken, wake = os.pipe()
        os.set_blocking(wake, False)
        on_child = signal.signal(signal.SIGCHLD, lambda *_: None)
        wakeup = signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        while True:
            # A collection in the child would touch, and so copy, every page.
            gc.freeze()
            order = self._wire.receive()
            if not order:
                os._exit(0)
            if "preload" in order:
                self._wire.send("ready" if preload.preload(order["preload"], self.sources) else "unfit")
            elif "request" not in order or order["request"].pop("screened", False):
                self._relay(order)
            elif self._fork(Request(order["request"]), woken):
                signal.set_wakeup_fd(wakeup)
                signal.signal(signal.SIGCHLD, on_child)
                os.close(woken)
                os.close(wake)
                return Request(order["request"])

    def _fork(self, request: Request, woken: int) -> bool:
        """Is true in the child. In the parent it waits for that to end."""
        self._wire.log_size()
        os.ftruncate(self._wire.log, 0)
        self._journal.clear()
        if request.prime:
            self._stop_primed()
            primed_input, self._to_primed = os.pipe()
        child = os.fork()
        if child == 0:
            os.setpgid(0, 0)
            self._wire.owner = os.getpid()
            os.close(self._wire.input)
            self._stop_primed()
            if request.prime:
                self._wire.listen_to(primed_input)
            return True
        if request.prime:
            os.close(primed_input)
        self._supervise(child, woken)
        return False

    def _stop_primed(self) -> None:
        """The primed process ends when the last pipe to it closes."""
        if self._to_primed is not None:
            os.close(self._to_primed)
        self._to_primed = None

    def _relay(self, order: Message) -> None:
        """Hands on a screened request, or the order to interrupt one. The primed process answers the runner itself."""
        if self._to_primed is not None:
            try:
                with open(self._to_primed, "wb", closefd=False) as pipe:
                    pipe.write(encode(order).encode() + b"\n")
                return
            except BrokenPipeError:
                self._stop_primed()
        if "request" in order:
            self._wire.send("declined")
            self._wire.send("exited")

    def _stay_primed(self) -> Request:
        """Ends this request, and leaves a fork of this process to serve the screened ones."""
        chance = random.getstate()
        primed = os.fork()
        if primed:
            os.setpgid(primed, primed)
            self._wire.send("finished")
            os._exit(0)
        self._wire.owner = os.getpid()
        # Each run would otherwise undo what was set up for all.
        atexit._clear()
        request = self._fork_for_each_request()
        # A fork seeds it anew, and the project may have seeded it on import.
        random.setstate(chance)
        return request

    def _supervise(self, child: int, woken: int) -> None:
        while True:
            ended, status = os.waitpid(child, os.WNOHANG)
            if ended:
                break
            if self._wire.has_unread() or woken not in select.select([self._wire.input, woken], [], [])[0]:
                os.kill(child, signal.SIGVTALRM if "interrupt" in self._wire.receive() else signal.SIGKILL)
            else:
                os.read(woken, 512)
        try:
            os.killpg(child, signal.SIGKILL)
        except OSError:
            pass  # It left no process behind.
        code = 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
        self._wire.send("exited", code=code, lines=self._journal.read(), text=self._wire.logged()[-8192:])


def main() -> None:
    wire = Wire(sys.argv[1])
    settings = Settings(wire.receive()["settings"])
    sources = Sources(settings)
    sources.arrange()
    if settings.as_module:
        sys.path.insert(0, settings.folder)
    server = ForkServer(wire, sources)
    if settings.warmth == COLD:
        server.serve()
    try:
        tool = importlib.import_module(f"{__package__}.with_{settings.tool}")
        if settings.warmth == IMPORTED:
            server.serve()
        tool.run(server)
    except BaseException:
        traceback.print_exc()
    if server.progress is None:
        wire.send("unfit")
    elif not server.progress.collected:
        server.progress.give_up(wire.logged())
    wire.log_size()
    os._exit(1)
