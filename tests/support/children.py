"""A process that a test starts, signals and reads the output of."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil


def wait_until(condition, *, seconds=90, explain=lambda: ""):
    """The condition's first true value. The limit is generous, since the machine may be loaded."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"waited {seconds} s in vain\n{explain()}"
        time.sleep(0.05)
    return value


def has_ended(process):
    """Whether a psutil process is gone, or only waits to be reaped."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Child:
    """As a context manager it is started and ready inside, and gone afterwards. It can be started again."""

    def __init__(self, name, command, folder, environment=None):
        self.command = [str(word) for word in command]
        self.folder = Path(folder)
        self.environment = environment
        self.log_path = self.folder / f"{name}.log"
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    @property
    def log(self):
        """Standard output and error, over all of its lives."""
        return self.log_path.read_text(errors="replace")

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def launch(self):
        """Start it without waiting."""
        assert not self.running
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        return self

    def wait_until_ready(self):
        return self

    def start(self):
        return self.launch().wait_until_ready()

    def stop(self, number=signal.SIGTERM):
        """Signal the process, and return its exit status."""
        self.process.send_signal(number)
        return self.process.wait(60)

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self):
        self.stop()
        return self.start()

    def freeze(self):
        os.killpg(self.process.pid, signal.SIGSTOP)

    def thaw(self):
        os.killpg(self.process.pid, signal.SIGCONT)

    def close(self):
        """End it, and whatever it has started."""
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
