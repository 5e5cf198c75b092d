"""nginx, which serves the static file alone."""

import os
import shutil

from . import process, wars
from .server import Server
from .settings import BUILD, LOOPBACK

UNPACKED = BUILD / "peers/nginx"


def find_nginx() -> str | None:
    return shutil.which("nginx", path=f"{UNPACKED}/usr/sbin:{os.environ['PATH']}:/usr/sbin")


class Nginx(Server):
    name = "nginx"

    def configure(self) -> list[str]:
        (self.home / "webapps/bench").mkdir(exist_ok=True)
        (self.home / "webapps/bench" / wars.STATIC_FILE).write_text(wars.STATIC_TEXT)
        modules = ("client_body", "fastcgi", "proxy", "scgi", "uwsgi")
        # Root's workers would otherwise become a user who cannot enter the scratch folder.
        user = "user root;" if os.geteuid() == 0 else ""
        (self.home / "conf/nginx.conf").write_text(f"""
            {user}
            daemon off;
            pid nginx.pid;
            error_log stderr;
            worker_processes auto;
            events {{ worker_connections 4096; }}
            http {{
              {" ".join(f"{module}_temp_path temp;" for module in modules)}
              access_log off;
              sendfile on;
              tcp_nopush on;
              open_file_cache max=100;
              keepalive_requests 1000000000;
              server {{ listen {LOOPBACK}:{self.port}; root webapps; }}
            }}""")
        nginx = find_nginx()
        assert nginx
        return [nginx, "-e", "stderr", "-p", str(self.home), "-c", "conf/nginx.conf"]

    def cpu_seconds(self) -> float:
        return sum(map(process.cpu_seconds, [self.pid, *process.children(self.pid)]))
