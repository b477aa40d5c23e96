"""A script that needs a real PostgreSQL, which the tests start on a loopback port."""

import glob
import os
import shutil
import subprocess
import tempfile
from http.server import BaseHTTPRequestHandler

import psycopg
import pytest
from back_ends import BACK_ENDS, flags_for
from conftest import reserved_port

REPORT = """
    import os
    import psycopg

    with psycopg.connect(os.environ["DATABASE"]) as connection:
        total = connection.execute("select sum(amount) from sales").fetchone()[0]
        connection.execute("insert into visits default values")
    print(totla)
"""


@pytest.fixture(scope="module")
def port():
    programs = max(glob.glob("/usr/lib/postgresql/*/bin"))
    # PostgreSQL will not run as root.
    user = {"user": "nobody"} if os.getuid() == 0 else {}
    with reserved_port() as port, tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, user.get("user", os.getuid()))

        def run(program, *words):
            command = [f"{programs}/{program}", "-D", f"{folder}/data", *words]
            subprocess.run(command, cwd=folder, check=True, timeout=120, **user)

        run("initdb", "--no-sync", "--auth=trust", "--username=tests", "--encoding=UTF8")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", options)
        yield port
        run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture
def visits(box, port):
    box.env["DATABASE"] = f"postgresql://tests@localhost:{port}/postgres"
    with psycopg.connect(box.env["DATABASE"], autocommit=True) as connection:
        connection.execute("drop table if exists sales, visits; create table visits ()")
        connection.execute("create table sales as select generate_series(1, 3) as amount")
        yield lambda: connection.execute("select count(*) from visits").fetchone()[0]


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_it_gets_a_suggestion_without_the_flag_and_a_repair_with_it(box, port, visits, back_end):
    result = box.heal(REPORT, flags=flags_for(back_end))
    assert (result.verdict, visits()) == ("suggested", 1), result.stderr
    assert "not run: it needs the network" in result.last_line
    assert "--allow-connect HOST:PORT" in result.last_line
    assert "totla" in box.read("main.py")

    flags = [*flags_for(back_end), "--allow-connect", f"localhost:{port}", "--rerun"]
    result = box.heal(REPORT, flags=flags)
    assert (result.verdict, result.stdout) == ("repaired", "6\n"), result.stderr
    assert f"reach localhost:{port}: each trial's effects there are real" in result.stderr
    assert visits() == 1 + len(["the run", "its replay", "the trial", "the rerun"])


def test_an_open_network_is_no_consent_to_a_rerun(box, visits):
    result = box.heal(REPORT, flags=["--allow-network"])
    assert (result.verdict, result.returncode) == ("repaired", 3), result.stderr
    assert "reach the network: each trial's effects there are real" in result.stderr


@pytest.mark.parametrize(
    ("ending", "verdict", "requests"),
    [
        ("require('fs').readFileSync('absent.txt')", "left", ["the run"]),
        ("console.log(order.totla.toFixed())", "repaired", ["the run", "its replay", "the trial"]),
    ],
)
def test_a_replay_reaches_the_service_only_after_triage(box, serve, ending, verdict, requests):
    heard = []

    class Shop(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.path)
            self.send_response(204)
            self.end_headers()

    address = serve(Shop)
    source = f"const order = {{ total: 6 }};\nawait fetch('http://{address}/');\n{ending};\n"
    box.write("main.js", f"async function main() {{\n{source}}}\nmain();\n")
    result = box.reknit("--allow-connect", address, "main.js")
    assert (result.verdict, len(heard)) == (verdict, len(requests)), result.stderr
