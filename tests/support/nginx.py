"""A throwaway nginx in front of a test's web processes, set up as docs/deploying.md says."""

import socket
from pathlib import Path

from tests.support.children import Child, wait_until
from tests.support.programs import free_port, require

_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    {temporary_folders}
    upstream casino {{ {servers} keepalive 32; keepalive_timeout 25s; }}
    server {{
        listen 127.0.0.1:{port};
        {locations}
    }}
}}
"""
_EVERYTHING = """
location / {
    proxy_pass http://casino;
    proxy_http_version 1.1;
    proxy_set_header Connection "";
    proxy_set_header Host $http_host;
    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
    proxy_set_header X-Forwarded-Proto $scheme;
}
"""


class Nginx(Child):
    def __init__(self, folder, webs, *, port=None, locations=_EVERYTHING):
        program = require("nginx", "nginx", also_in=[Path("/usr/sbin")])
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        configuration = _CONFIGURATION.format(
            port=self.port,
            locations=locations,
            servers=" ".join(f"server 127.0.0.1:{web.port} fail_timeout=1s;" for web in webs),
            temporary_folders=" ".join(f"{kind}_temp_path nginx-{kind};" for kind in kinds),
        )
        (folder / "nginx.conf").write_text(configuration)
        super().__init__("nginx", [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder)

    def wait_until_ready(self):
        wait_until(self._answers, explain=lambda: self.log)
        return self

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
