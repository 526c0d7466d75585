"""A process that has loaded the tool but none of the project, and forks for each request."""

from __future__ import annotations

import faulthandler
import gc
import importlib
import os
import select
import signal
import sys
import threading
import traceback

from . import preload
from .progress import Progress
from .sources import Sources
from .tracing import Journal
from .wire import Request, Settings, Wire

# How much is done before the fork: nothing, importing the tool, or also loading its settings and plugins.
COLD, IMPORTED, CONFIGURED = range(3)


class ForkServer:
    def __init__(self, wire: Wire, sources: Sources) -> None:
        self.sources = sources
        self._wire, self._journal = wire, Journal()
        self.progress: Progress | None = None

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
        woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        while True:
            # A collection in the child would touch, and so copy, every page.
            gc.freeze()
            order = self._wire.receive()
            if not order:
                os._exit(0)
            if "preload" in order:
                self._wire.send("ready" if preload.preload(order["preload"], self.sources) else "unfit")
            if "request" not in order:
                continue
            self._wire.log_size()
            os.ftruncate(self._wire.log, 0)
            self._journal.clear()
            child = os.fork()
            if child == 0:
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for descriptor in (woken, wake, self._wire.input):
                    os.close(descriptor)
                return self._become_worker(Request(order["request"]))
            self._supervise(child, woken)

    def _become_worker(self, request: Request) -> Progress:
        os.setpgid(0, 0)
        self._wire.owner = os.getpid()
        progress = Progress(request, self._wire, self.sources, self._journal)
        # Tests have their own uses for SIGALRM and SIGUSR1. faulthandler gives the stack of a hang in C.
        signal.signal(signal.SIGVTALRM, lambda _, frame: progress.interrupt(frame))
        faulthandler.register(signal.SIGVTALRM, self._wire.log, all_threads=False, chain=True)
        return progress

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
