import json
import subprocess

import pytest

from tests.servers import COMMAND, PATIENCE, Server


class Watch:
    """`anylight watch --json` in a process of its own."""

    def __init__(self, folder, server, source, *arguments, key):
        self._out, self._err = folder / "out", folder / "err"
        self.folder = folder / "cwd"
        self.folder.mkdir()
        line = [*COMMAND, "watch", source, "--json", "--url", server.url, *arguments]
        env = server.env | {"ANYLIGHT_API_KEY": key or server.key}
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(
                list(map(str, line)), env=env, stdout=out, stderr=err, cwd=self.folder
            )

    @property
    def visits(self):
        return [json.loads(line) for line in self._out.read_text().split("\n")[:-1]]

    @property
    def people(self):
        return [visit["person"] for visit in self.visits]

    @property
    def log(self):
        return self._err.read_text()

    wait_until = Server.wait_until

    def ended(self, code=0):
        assert self.process.wait(PATIENCE) == code, self.log
        assert "Traceback" not in self.log
        return self


@pytest.fixture
def watch(tmp_path_factory):
    started = []

    def start(server, source, *arguments, key=None):
        started.append(Watch(tmp_path_factory.mktemp("watch"), server, source, *arguments, key=key))
        return started[-1]

    yield start
    for one in started:
        one.process.kill()
        one.process.wait()
