"""The files in `deploy`, as the programs that they are for read them."""

import getpass
import http.client
import os
import shutil
import socket
import ssl
import subprocess
from configparser import ConfigParser
from contextlib import closing
from pathlib import Path

import pytest
import yaml

DEPLOY = Path(__file__).parents[2] / "deploy"
HOST = "eval.example.org"


@pytest.fixture
def nginx(tmp_path):
    """Our file with sockets of the test's in place of its ports. nginx takes open sockets from the variable NGINX."""
    with socket.create_server(("127.0.0.1", 0)) as plain, socket.create_server(("127.0.0.1", 0)) as secure:
        ports = {80: plain.getsockname()[1], 443: secure.getsockname()[1]}
        site = (DEPLOY / "nginx.conf").read_text().replace("/etc/ssl/evalhub", str(tmp_path))
        site = site.replace("127.0.0.1:8000", f"unix:{tmp_path}/site")
        for usual, own in ports.items():
            site = site.replace(f"listen {usual}", f"listen 127.0.0.1:{own}")
        echo = f'server {{ listen unix:{tmp_path}/site; return 200 "$http_host $http_x_forwarded_proto"; }}'
        folders = "".join(
            f"{use}_temp_path {tmp_path};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        main = f"daemon off; user {getpass.getuser()}; pid nginx.pid; events {{}}"
        (tmp_path / "nginx.conf").write_text(f"{main} http {{ access_log off; {folders} {echo} {site} }}")
        certificate = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=localhost"
        subprocess.run(["openssl", *certificate.split()], cwd=tmp_path, check=True, capture_output=True)

        program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
        command = [program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
        sockets = [plain.fileno(), secure.fileno()]
        with subprocess.Popen(command, pass_fds=sockets, env={"NGINX": "{};{};".format(*sockets)}) as server:
            plain.close()
            secure.close()
            yield ports
            server.terminate()


def test_nginx_sends_plain_requests_to_https_and_passes_those_on(nginx, tmp_path):
    with closing(http.client.HTTPConnection("127.0.0.1", nginx[80], timeout=60)) as plain:
        plain.request("GET", "/tasks/mt/?q=a%20b", headers={"Host": HOST})
        answer = plain.getresponse()
        assert (answer.status, answer.headers["Location"]) == (301, f"https://{HOST}/tasks/mt/?q=a%20b")

    trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
    trust.check_hostname = False
    with closing(http.client.HTTPSConnection("127.0.0.1", nginx[443], timeout=60, context=trust)) as secure:
        secure.request("GET", "/", headers={"Host": HOST})
        assert secure.getresponse().read().decode() == f"{HOST} https"


def test_compose_gives_site_and_workers_every_variable_and_a_lasting_folder_for_models(tmp_path):
    folder = tmp_path / "deploy"
    folder.mkdir()
    # Debian 12 has version 1 of Compose, which knows no project name.
    (folder / "compose.yaml").write_text((DEPLOY / "compose.yaml").read_text().replace("\nname: evalhub\n", "\n"))
    given = {"EVALHUB_SECRET_KEY": "s", "EVALHUB_URL": f"https://{HOST}", "EVALHUB_GOOGLE_TRANSLATE_KEY": "g"}
    lines = {**given, "POSTGRES_PASSWORD": "p", "EXTRAS": "postgres,neural"}
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in lines.items()))
    printed = subprocess.check_output(["docker-compose", "config"], cwd=folder, env={"PATH": os.environ["PATH"]})
    project = yaml.safe_load(printed)

    for service in (project["services"]["web"], project["services"]["worker"]):
        # Version 1 of Compose prints a mount as text, and later ones as an object.
        mounts = [
            each.split(":") if type(each) is str else (each["source"], each["target"]) for each in service["volumes"]
        ]
        volumes = {target: source for source, target, *_ in mounts}
        assert given.items() <= service["environment"].items()
        assert volumes[service["environment"]["HF_HOME"]] in project["volumes"]
        assert service["build"]["args"]["EXTRAS"] == "postgres,neural"
        # A new volume takes its owner from the image's folder.
        (made,) = (
            line for line in (DEPLOY.parent / "Dockerfile").read_text().splitlines() if "--owner evalhub" in line
        )
        assert set(volumes) <= set(made.split())
    assert "EVALHUB_GOOGLE_TRANSLATE_KEY" not in project["services"]["database"]["environment"]


@pytest.mark.parametrize("name", ["evalhub-web.service", "evalhub-worker.service"])
def test_under_systemd_only_the_services_user_can_read_its_files(name):
    unit = ConfigParser()
    unit.read(DEPLOY / name)
    modes = [unit["Service"][key] for key in ("UMask", "StateDirectoryMode", "CacheDirectoryMode")]
    assert modes == ["0077", "0700", "0700"]
